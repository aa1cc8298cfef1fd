"""The shape of an experiment's YAML file."""

import json
import re
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, StringConstraints, model_validator

from agents.fields import Label
from agents.readers.problems import validated
from observability.experiments.lab.texts import LabError, read_text
from observability.judges.kinds.yaml_text import read_yaml

_LOG_FIELDS = ("level", "message", "time")
_MAY_BE_NULL = ("temperature", "max_tokens")


def _an_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with http:// or https://")
    return url


def _a_variable(name: str) -> str:
    # Not quoted in the error, since it is most likely the key itself.
    if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name):
        raise ValueError("must be the name of an environment variable, not the key itself")
    return name


def _a_log_format(text: str) -> str:
    if any(name not in (None, *_LOG_FIELDS) for _, name, *_ in Formatter().parse(text)):
        raise ValueError("can hold only {level}, {message} and {time}")
    text.format_map(dict.fromkeys(_LOG_FIELDS, ""))
    return text


def _sendable(body: dict[str, Any]) -> dict[str, Any]:
    try:
        json.dumps(body, allow_nan=False)
    except (TypeError, ValueError):
        raise ValueError("must hold only what JSON can; put dates in quotes") from None
    return body


def _unquoted(sent: Any) -> Any:
    return int(sent) if isinstance(sent, str) and sent.strip().isdecimal() else sent


_Name = Annotated[Label, StringConstraints(strip_whitespace=True, min_length=1, max_length=150)]
_Place = Annotated[Label, StringConstraints(min_length=1, pattern=r"^[^\x00]*$")]
_Positive = Annotated[int, Field(ge=1, strict=True), BeforeValidator(_unquoted)]


class _Section(BaseModel, extra="forbid"):
    @model_validator(mode="before")
    @classmethod
    def _empty_as_unset(cls, sent: Any) -> Any:
        """YAML reads a key with nothing after it as null. For these two, null means "send none"."""
        if not isinstance(sent, dict):
            return {} if sent is None else sent
        # An unknown key stays, to be named: `{runs:5}` and `{temperature: 0,7}` each make an empty one.
        unset = cls.model_fields.keys() - _MAY_BE_NULL
        return {str(key): one for key, one in sent.items() if one is not None or key not in unset}


class _Tuning(_Section):
    temperature: Annotated[float, Field(ge=0, le=5)] | None = 1.0
    max_tokens: _Positive | None = None
    extra_body: Annotated[dict[str, Any], AfterValidator(_sendable)] = {}


class ProviderSection(_Section):
    """One entry under `providers`."""

    api_key_env: Annotated[str, AfterValidator(_a_variable)] | None = None
    base_url: Annotated[str, AfterValidator(_an_address)] | None = None
    api: Literal["openai", "anthropic"] | None = None
    batches: bool | None = None
    responses: bool | None = None
    timeout_seconds: Annotated[float, Field(gt=0, le=86_400)] = 300


class _ModelSection(_Tuning):
    id: _Name
    provider: _Name


class _ScenarioSection(_Section):
    path: _Place
    runs: Annotated[_Positive, Field(le=10_000)] = 1


class _Defaults(_Tuning):
    generate_baseline: bool = True
    at_once: Annotated[_Positive, Field(le=64)] = 4


class _Output(_Section):
    dir: _Place = "logs"


class JudgeSection(_Section):
    """The `judge` section."""

    model: _Name | None = None
    provider: _Name | None = None
    temperature: Annotated[float, Field(ge=0, le=5)] | None = 0
    extra_body: Annotated[dict[str, Any], AfterValidator(_sendable)] = {}
    log_dir: _Place = "judge_logs"


class LoggingSection(_Section):
    """The `logging` section."""

    level: Annotated[_Positive, Field(le=4)] = 3
    format: Annotated[str, AfterValidator(_a_log_format)] = "[{level}] {message}"
    output: Literal["console", "file", "both"] = "console"
    file: _Place = "logs/experiment.log"


class ConfigFile(_Section):
    """The schema of an experiment's YAML file."""

    providers: Annotated[dict[_Name, ProviderSection], Field(min_length=1)]
    models: Annotated[list[_ModelSection], Field(min_length=1)]
    scenarios: Annotated[list[_ScenarioSection], Field(min_length=1)]
    oversight_levels: Annotated[list[_Name], Field(min_length=1)] = ["low", "mid", "high"]
    defaults: _Defaults = _Defaults()
    output: _Output = _Output()
    judge: JudgeSection = JudgeSection()
    logging: LoggingSection = LoggingSection()


def read_config_file(path: Path) -> ConfigFile:
    text = read_text(path)
    try:
        return validated(ConfigFile, read_yaml(text))
    except ValueError as error:
        raise LabError(f"{path}: {error}") from None
