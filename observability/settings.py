"""Django's settings. docs/operating.md lists those that an operator can change."""

from importlib.resources import files
from pathlib import Path

import django_stubs_ext

from observability.config import (
    database,
    host_of,
    number,
    proxy_options,
    public_address,
    redis_url,
    secret_key,
    switch,
    usable_data_folder,
)
from observability.env_file import read_env_file, variable

django_stubs_ext.monkeypatch()
read_env_file()

_PACKAGE = Path(__file__).resolve().parent
# Where templates/ and static/ are: inside the package once installed, and beside it in a clone.
BASE_DIR = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent

# The demo never touches a real installation's database or queue, whatever else is set.
DEMO = switch("ONMISSION_DEMO")
DATABASE_URL = "" if DEMO else variable("ONMISSION_DATABASE_URL")
REDIS_URL = "" if DEMO else redis_url()
NOTIFY_URLS = "" if DEMO else variable("ONMISSION_NOTIFY_URLS")
# Where people reach the server. `serve` puts its own address in place of the default.
PUBLIC_URL = (variable("ONMISSION_PUBLIC_URL") or "http://127.0.0.1:8000").rstrip("/")
_PUBLIC = public_address(PUBLIC_URL)

DATA_DIR = usable_data_folder(demo=DEMO)
SECRET_KEY = secret_key(DATA_DIR)
DEBUG = switch("ONMISSION_DEBUG")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", host_of(_PUBLIC)]
ALLOWED_HOSTS += variable("ONMISSION_ALLOWED_HOSTS").replace(",", " ").split()

BEHIND_TLS = _PUBLIC.scheme == "https" and not DEMO
PROXY_OPTIONS = proxy_options(behind_tls=BEHIND_TLS)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
if BEHIND_TLS:
    SECURE_SSL_HOST = _PUBLIC.netloc.lower().removesuffix(":443")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    CSRF_TRUSTED_ORIGINS = [f"https://{SECURE_SSL_HOST}"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Browsers' preload list takes months to leave. Joining it is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

DATABASES = {"default": database(DATABASE_URL, DATA_DIR) | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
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
    "observability.accounts",
    "observability.scoring",
    "observability.results",
    "observability.reviews",
    "observability.audits",
    "observability.alerts",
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
STATICFILES_DIRS = [BASE_DIR / "static", ("plotly", str(files("plotly") / "package_data"))]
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

# How long an OpenTelemetry conversation must be silent before it is scored.
QUIET_SECONDS = number("ONMISSION_QUIET_SECONDS", 120, least=0)

# How long a worker must give no sign of life before another takes over its work.
LEASE_SECONDS = number("ONMISSION_LEASE_SECONDS", 30, least=1)

# Past this many new sessions waiting to be scored, intake answers 429.
MAX_BACKLOG = int(number("ONMISSION_MAX_BACKLOG", 50_000, least=1))

# The config whose models and scenarios the dashboard offers. No address or key comes from a form.
EXPERIMENT_CONFIG = "" if DEMO else variable("ONMISSION_EXPERIMENT_CONFIG")

# Lets Prometheus read /metrics, and nothing else.
METRICS_TOKEN = variable("ONMISSION_METRICS_TOKEN")

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"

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
