"""Reading and checking the operator's environment variables, for Django's settings."""

import ipaddress
import math
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from observability.data_folder import data_folder, generated_key, make_private
from observability.env_file import variable

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0", "")


def switch(name: str) -> bool:
    if (written := variable(name).lower()) not in (*_YES, *_NO):
        raise ImproperlyConfigured(f"{name} must be true or false (got {written}).")
    return written in _YES


def number(name: str, default: float, *, least: float) -> float:
    """Read a variable as a plain number. django-environ would read "2m" as 2."""
    written = variable(name)
    try:
        value = float(written or default)
    except ValueError:
        value = math.nan
    if not least <= value < math.inf:
        raise ImproperlyConfigured(f"{name} must be a plain number, {least:g} or more (got {written}).")
    return value


def redis_url() -> str:
    url = variable("ONMISSION_REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise ImproperlyConfigured(
            "ONMISSION_REDIS_URL must start with redis:// or rediss://, or be left unset."
        )
    return url


def usable_data_folder(*, demo: bool) -> Path:
    folder = data_folder()
    try:
        make_private(folder)
        if demo:
            make_private(folder := folder / "demo")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder


def chosen_secret_key() -> str:
    return variable("ONMISSION_SECRET_KEY")


def secret_key(folder: Path) -> str:
    try:
        return chosen_secret_key() or generated_key(folder / "secret_key").decode().strip()
    except OSError as error:
        raise _unusable(folder, error) from None


def database(url: str, folder: Path) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": _private_file(folder / "onmission.sqlite3"),
            "OPTIONS": {
                # FULL: an acknowledged session survives a power cut. IMMEDIATE: writers queue, not fail.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
            },
            "TEST": {"NAME": folder / "test.sqlite3"},
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("ONMISSION_DATABASE_URL must start with postgresql://, or be left unset.")
    with suppress(ValueError):  # Its message can quote the password.
        if (chosen := dict(Env.db_url_config(url)))["NAME"]:
            return chosen
    raise ImproperlyConfigured(
        "ONMISSION_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
        " In the password, write / as %2F and ? as %3F."
    )


def _private_file(path: Path) -> Path:
    """Create the database file for its owner alone.

    SQLite would let anyone read it, and its log, in a folder that the operator made.
    """
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise _unusable(path.parent, error) from None
    return path


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot use {folder} as the data folder ({error.strerror}). Set ONMISSION_DATA_DIR to another."
    )


def public_address(url: str) -> SplitResult:
    try:
        address = urlsplit(url)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address
    except ValueError:
        pass
    raise ImproperlyConfigured("ONMISSION_PUBLIC_URL must be an address like https://onmission.example.com.")


def host_of(address: SplitResult) -> str:
    """The address's host name, in the form that ALLOWED_HOSTS takes."""
    name = str(address.hostname)
    return f"[{name}]" if ":" in name else name


def proxy_options(*, behind_tls: bool) -> dict[str, Any]:
    """Waitress's proxy options. It drops the X-Forwarded headers of all but the trusted proxy."""
    # A request counts as HTTPS unless the proxy says otherwise. So a proxy that says nothing, or is not
    # trusted, cannot set off an endless redirect.
    options: dict[str, Any] = {"url_scheme": "https"} if behind_tls else {}
    proxy = variable("ONMISSION_TRUSTED_PROXY") or ("127.0.0.1" if behind_tls else "")
    if not proxy:
        return options
    try:
        trusted = proxy if proxy == "*" else str(ipaddress.ip_address(proxy))
    except ValueError:
        raise ImproperlyConfigured("ONMISSION_TRUSTED_PROXY must be one IP address, or *.") from None
    count = variable("ONMISSION_PROXY_COUNT") or "1"
    if not count.isdecimal() or int(count) < 1:
        raise ImproperlyConfigured("ONMISSION_PROXY_COUNT must be a whole number, 1 or more.")
    return options | {
        "trusted_proxy": trusted,
        "trusted_proxy_count": int(count),
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
