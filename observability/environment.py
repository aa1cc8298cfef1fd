"""What the operator chose, from the environment or a `.env` file, and the data folder that follows."""

import math
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

env = environ.Env()


def read_dotenv() -> None:
    """Real environment variables win over the file."""
    if Path(".env").is_file():
        env.read_env(".env", encoding="utf-8-sig")


def number(name: str, default: float, *, least: float) -> float:
    """django-environ would read "2m" as 2."""
    written = env.str(name, "").strip()
    try:
        value = float(written or default)
    except ValueError:
        value = math.nan
    if not least <= value < math.inf:
        raise ImproperlyConfigured(f"{name} must be a plain number, {least:g} or more (got {written}).")
    return value


def redis_url() -> str:
    url: str = env.str("ONMISSION_REDIS_URL", "")
    if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise ImproperlyConfigured(
            "ONMISSION_REDIS_URL must start with redis:// or rediss://, or be left unset."
        )
    return url


def data_folder(*, demo: bool) -> Path:
    folder = Path(env.str("ONMISSION_DATA_DIR", "") or user_data_path("onmission", appauthor=False))
    folder = folder.expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if demo:
            folder /= "demo"
            folder.mkdir(mode=0o700, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} as the data folder ({error.strerror}). Set ONMISSION_DATA_DIR to another."
        ) from None
    return folder


def secret_key(folder: Path) -> str:
    if key := env.str("ONMISSION_SECRET_KEY", ""):
        return str(key)
    path = folder / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        # A link, so that of two processes starting at once both end up with the first one's whole key.
        try:
            with suppress(FileExistsError):
                os.link(draft.name, path)
            Path(draft.name).unlink()
        except OSError:  # This file system has no links.
            Path(draft.name).replace(path)
    return path.read_text().strip()


def database(url: str, folder: Path) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "onmission.sqlite3",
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
    return dict(env.db_url_config(url))
