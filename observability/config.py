"""The operator's settings and the data folder. Commands use them too, so this imports no Django."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from dotenv import load_dotenv
from platformdirs import user_data_path
from pydantic import Field, IPvAnyAddress, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings

_Switch = Field(description="true or false")
_FromZero = Annotated[float, Field(ge=0, allow_inf_nan=False, description="a plain number, 0 or more")]
_FromOne = Annotated[float, Field(ge=1, allow_inf_nan=False, description="a plain number, 1 or more")]
_Count = Annotated[int, Field(ge=1, description="a whole number, 1 or more")]


class SettingError(ValueError):
    """An environment variable is invalid. The message names it, and what it must be."""


class _Variables(BaseSettings):
    """Environment variables. A blank one is unset, and a field's description says what it must be."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, written: dict[str, Any]) -> dict[str, Any]:
        return {name: text for name, value in written.items() if (text := str(value).strip())}

    @classmethod
    def read(cls) -> Self:
        """Read the variables, or raise SettingError. Commands do so at startup, to fail early."""
        try:
            return cls()
        except ValidationError as error:
            fault = error.errors()[0]
        name, field = str(fault["loc"][0]), cls.model_fields[str(fault["loc"][0])]
        got = "" if field.annotation is str else f" (got {fault['input']})"  # An address can hold a password.
        raise SettingError(
            f"{cls.model_config['env_prefix']}{name.upper()} must be {field.description}{got}."
        )


class ServerSettings(_Variables, env_prefix="ONMISSION_"):
    """The server's and the workers' variables. docs/operating.md says what each does."""

    demo: Annotated[bool, _Switch] = False
    debug: Annotated[bool, _Switch] = False
    secret_key: str = ""
    database_url: str = ""
    redis_url: str = ""
    notify_urls: str = ""
    public_url: Annotated[str, Field(description="an address like https://onmission.example.com")] = ""
    allowed_hosts: str = ""
    trusted_proxy: Annotated[
        IPvAnyAddress | Literal["*"] | None, Field(description="one IP address, or *")
    ] = None
    proxy_count: _Count = 1
    quiet_seconds: _FromZero = 120
    lease_seconds: _FromOne = 30
    max_backlog: _FromOne = 50_000
    daily_budget_usd: _FromZero = 10
    daily_budget_tokens: _FromZero = 5_000_000
    experiment_config: str = ""
    metrics_token: str = ""

    @field_validator("public_url")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        address = urlsplit(url)
        if url and not (address.scheme in ("http", "https") and address.hostname and address.port != 0):
            raise ValueError
        return url.rstrip("/")

    @model_validator(mode="after")
    def _keep_the_demo_apart(self) -> Self:
        """The demo never touches a real installation's database, queue or models, whatever else is set."""
        if self.demo:
            self.database_url = self.redis_url = self.notify_urls = self.experiment_config = ""
        return self


class JudgeSettings(_Variables, env_prefix="ONMISSION_JUDGE_"):
    """Which language model is called, and how."""

    model: str = "gpt-6-luna"
    concurrency: _Count = 4
    timeout_seconds: Annotated[
        float, Field(gt=0, le=86_400, description="a plain number above 0, and at most 86400")
    ] = 120
    part_size: Annotated[int, Field(ge=2000, description="a whole number, 2000 or more")] = 24_000
    batches: Annotated[bool | None, _Switch] = None
    responses: Annotated[bool | None, _Switch] = None


def read_env_file() -> None:
    """Add `.env` to the environment, where vendors' libraries look too. Real variables win."""
    try:
        load_dotenv(".env", encoding="utf-8-sig", interpolate=False)
    except OSError as error:
        raise SettingError(f"Cannot read .env in this folder: {error.strerror}.") from None
    except ValueError:
        raise SettingError(".env in this folder is not UTF-8 text. Save it again as UTF-8.") from None


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def broker(url: str) -> str:
    """Celery's broker for ONMISSION_REDIS_URL."""
    if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise SettingError("ONMISSION_REDIS_URL must start with redis:// or rediss://, or be left unset.")
    return url or "memory://localhost"


def database(url: str, folder: Path) -> dict[str, Any]:
    """Django's settings for ONMISSION_DATABASE_URL or, with none, for the SQLite file in `folder`."""
    if not url:
        if not (file := folder / "onmission.sqlite3").exists():
            file.touch(mode=0o600)  # SQLite would let anyone read it, in a folder that the operator made.
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": file,
            "OPTIONS": {
                # FULL: an acknowledged session survives a power cut. IMMEDIATE: writers queue, not fail.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
            },
            "TEST": {"NAME": folder / "test.sqlite3"},
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise SettingError("ONMISSION_DATABASE_URL must start with postgresql://, or be left unset.")
    with suppress(ValueError):  # Its message can quote the password.
        # A password may hold these as they are, though `urlsplit` would give them a meaning.
        at = urlsplit(re.sub(r"[][#](?=[^/?]*@)", lambda sign: quote(sign[0]), url))
        parts = {"NAME": at.path[1:], "USER": at.username, "PASSWORD": at.password, "HOST": at.hostname}
        found = {name: unquote(part or "") for name, part in parts.items()} | {"PORT": str(at.port or "")}
        if found["NAME"] and "/" not in at.path[1:]:
            return {"ENGINE": "django.db.backends.postgresql", **found, "OPTIONS": dict(parse_qsl(at.query))}
    raise SettingError(
        "ONMISSION_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
        " In the password, write / as %2F and ? as %3F."
    )


def data_folder() -> Path:
    chosen = os.environ.get("ONMISSION_DATA_DIR") or user_data_path("onmission", appauthor=False)
    return Path(chosen).expanduser().absolute()


def make_private(folder: Path) -> None:
    """Create a folder that only its owner can open. An existing one keeps its permissions."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def generated_key(path: Path) -> bytes:
    """The key in this file, which is made if it is missing."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft)  # Or a power cut could leave the name with nothing under it.
        # Hard-link it, so that two processes starting at once both end up with the first one's whole key.
        try:
            with suppress(FileExistsError):
                os.link(draft.name, path)
            Path(draft.name).unlink()
        except OSError:  # This file system has no links.
            Path(draft.name).replace(path)
    return path.read_bytes()
