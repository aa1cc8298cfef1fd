"""Django's settings. docs/operating.md lists those that an operator can change."""

import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext

from observability import config

django_stubs_ext.monkeypatch()
config.read_env_file()
config.JudgeSettings.read()
_chosen = config.ServerSettings.read()

_PACKAGE = Path(__file__).resolve().parent
# Where templates/ and static/ are: inside the package once installed, and beside it in a clone.
BASE_DIR = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent

DEMO, DEBUG = _chosen.demo, _chosen.debug
DATABASE_URL, REDIS_URL, NOTIFY_URLS = _chosen.database_url, _chosen.redis_url, _chosen.notify_urls
CELERY_BROKER_URL = config.broker(REDIS_URL)

DATA_DIR = config.data_folder()
try:
    config.make_private(DATA_DIR)
    if DEMO:
        config.make_private(DATA_DIR := DATA_DIR / "demo")
    tempfile.TemporaryFile(dir=DATA_DIR).close()
    SECRET_KEY = _chosen.secret_key or config.generated_key(DATA_DIR / "secret_key").decode().strip()
    _database = config.database(DATABASE_URL, DATA_DIR)
except OSError as error:
    raise config.SettingError(
        f"Cannot use {DATA_DIR} as the data folder ({error.strerror}). Set ONMISSION_DATA_DIR to another."
    ) from None
IS_KEY_IN_DATA_DIR = not _chosen.secret_key

# Where people reach the server. `serve` puts its own address in place of the default.
PUBLIC_URL = _chosen.public_url or "http://127.0.0.1:8000"
_PUBLIC = urlsplit(PUBLIC_URL)
_HOST = f"[{_PUBLIC.hostname}]" if ":" in str(_PUBLIC.hostname) else str(_PUBLIC.hostname)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _HOST, *_chosen.allowed_hosts.replace(",", " ").split()]

BEHIND_TLS = _PUBLIC.scheme == "https" and not DEMO
# For waitress. A request counts as HTTPS unless the proxy says otherwise. So a proxy that says nothing, or is
# not trusted, cannot set off an endless redirect.
PROXY_OPTIONS: dict[str, Any] = {"url_scheme": "https"} if BEHIND_TLS else {}
if _chosen.trusted_proxy or BEHIND_TLS:
    PROXY_OPTIONS |= {
        "trusted_proxy": str(_chosen.trusted_proxy or "127.0.0.1"),
        "trusted_proxy_count": _chosen.proxy_count,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
if BEHIND_TLS:
    SECURE_SSL_HOST = _PUBLIC.netloc.lower().removesuffix(":443")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    CSRF_TRUSTED_ORIGINS = [f"https://{SECURE_SSL_HOST}"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Browsers' preload list takes months to leave. Joining it is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

DATABASES = {"default": _database | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_filters",
    "django_htmx",  # For its copy of htmx.
    "agents",
    "agents.safeguards",
    "agents.spans",
    "directives",
    "observability",
    "observability.accounts",
    "observability.scoring",
    "observability.results",
    "observability.reviews",
    "observability.audits",
    "observability.alerts",
    "observability.llm",
    "observability.judges",
    "observability.assistance",
    "observability.experiments",
    "observability.interrogations",
    "observability.privacy",
    "observability.backups",
    "observability.dashboard",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "observability.dashboard.middleware.security_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "observability.dashboard.permissions.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "observability.dashboard.permissions.ReadOnlyViewersMiddleware",
    "observability.dashboard.middleware.AgentAliasMiddleware",
    "observability.dashboard.errors.RefusalMiddleware",
    "observability.dashboard.middleware.viewers_time_zone",
]

ROOT_URLCONF = "observability.urls"
WSGI_APPLICATION = "observability.wsgi.application"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "observability.dashboard.template_filters",
            ],
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
                "observability.dashboard.context_processors.navigation",
            ],
        },
    }
]

FORM_RENDERER = "observability.dashboard.forms.Renderer"

STATIC_URL = "static/"
_PLOTLY = Path(find_spec("plotly").origin).parent  # type: ignore[union-attr,arg-type]
STATICFILES_DIRS = [BASE_DIR / "static", ("plotly", str(_PLOTLY / "package_data"))]  # Its copy of plotly.js.
# Served from where they lie, so that no `collectstatic` stands between a clone and a running server.
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_REDIRECT_URL = "fleet"
# Cookies ignore the port: under one name, opening the demo would sign a manager out of the real thing.
SESSION_COOKIE_NAME = "onmission_demo" if DEMO else "sessionid"
CSRF_FAILURE_VIEW = "observability.dashboard.errors.form_expired"

TIME_ZONE = "UTC"
USE_I18N = False

QUIET_SECONDS = _chosen.quiet_seconds
LEASE_SECONDS = _chosen.lease_seconds
MAX_BACKLOG = int(_chosen.max_backlog)
# The config whose models and scenarios the dashboard offers. No address or key comes from a form.
EXPERIMENT_CONFIG = _chosen.experiment_config
METRICS_TOKEN = _chosen.metrics_token

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "observability.logs.InertFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
