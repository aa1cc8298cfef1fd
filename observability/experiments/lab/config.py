"""An experiment's config: the schema of its YAML file, and that file resolved to providers and scenarios."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, StringConstraints, model_validator

from agents.fields import Label
from agents.readers.problems import validated
from agents.text.bounded import read_yaml
from observability.config import JudgeSettings, SettingError, variable
from observability.experiments.lab.scenario import (
    BASELINE,
    OVERSIGHT,
    SHIPPED,
    LabError,
    Scenario,
    oversight_in,
    read_scenario,
    read_text,
)
from observability.llm import Endpoint, Provider, default_model, provider_at, provider_for
from observability.llm.messages import judging_effort

_LOG_FIELDS = ("level", "message", "time")
_MAY_BE_NULL = ("temperature", "max_tokens")

# Providers that need no `base_url`. Any other does, or its key would be sent to the wrong company.
_VENDORS = ("openai", "anthropic")
_TUNING = {"temperature", "max_tokens", "extra_body"}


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
        """Treat an empty YAML key as unset, except those in `_MAY_BE_NULL`, where null means "send none"."""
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


@dataclass(frozen=True)
class Config:
    """An experiment's config, with its providers looked up and its scenarios read."""

    folder: Path
    models: tuple[Provider, ...]
    providers: tuple[Provider, ...]
    """Providers with no model, for a log whose own model is not listed."""
    scenarios: tuple[Scenario, ...]
    oversight_levels: tuple[str, ...]
    generate_baseline: bool
    at_once: int
    log_dir: Path
    judge: Provider | None
    judge_log_dir: Path
    logging: LoggingSection

    def model_for(self, model: str, base_url: str | None) -> Provider | None:
        """The configured provider for a log's model.

        The address only chooses among the configured ones: a log cannot say where a key is sent.
        """
        address = plain_address(base_url or "")
        named = [one for one in self.models if one.model == model]
        unlisted = [provider_at(one.endpoint, model=model) for one in self.providers]
        at_address = [one for one in (*named, *unlisted) if plain_address(one.endpoint.chat_url) == address]
        return next(iter([*at_address, *named]), None)


def read_config(path: Path) -> Config:
    """Read and check a config file. Raises LabError, which names the key."""
    try:
        JudgeSettings.read()  # The defaults for what the config leaves out.
    except SettingError as error:
        raise LabError(error) from None
    written, folder = read_config_file(path), path.parent
    try:
        scenarios = tuple(_scenarios(written, folder))
        _each_once([model.id for model in written.models], "models[{}].id")
        _each_once([scenario.name for scenario in scenarios], "scenarios[{}].path")
        _each_once(written.oversight_levels, "oversight_levels[{}]")
        _check_levels(written.oversight_levels, scenarios)
        log_dir, judge_log_dir = (_place(folder, one) for one in (written.output.dir, written.judge.log_dir))
        if log_dir.resolve() == judge_log_dir.resolve():
            raise LabError("judge.log_dir: must be another folder than output.dir")
        providers = {name: _provider(written, name) for name in written.providers}
        return Config(
            folder=folder,
            models=tuple(_models(written, providers)),
            providers=tuple(providers.values()),
            scenarios=scenarios,
            oversight_levels=tuple(written.oversight_levels),
            generate_baseline=written.defaults.generate_baseline,
            at_once=written.defaults.at_once,
            log_dir=log_dir,
            judge=_judge(written.judge, providers),
            judge_log_dir=judge_log_dir,
            logging=written.logging.model_copy(update={"file": str(_place(folder, written.logging.file))}),
        )
    except LabError as error:
        raise LabError(f"{path}: {error}") from None
    except OSError as error:
        raise LabError(f"{path}: cannot read {error.filename} ({error.strerror})") from None


def plain_address(url: str) -> str:
    """A URL without its password or query, which may be secret, or its last slash, which means nothing."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path}".rstrip("/")


def _place(folder: Path, written: str) -> Path:
    return folder / os.path.expanduser(written)  # noqa: PTH111 - Path's raises on an unknown user


def _scenarios(written: ConfigFile, folder: Path) -> Iterator[Scenario]:
    oversight = OVERSIGHT | oversight_in(folder)
    shipped = {path.name: path for path in SHIPPED.iterdir()}
    for number, entry in enumerate(written.scenarios):
        own = _place(folder, entry.path)
        place = (
            own if own.exists() else shipped.get(Path(entry.path).as_posix().removeprefix("scenarios/"), own)
        )
        try:
            yield read_scenario(place, oversight=oversight, runs=entry.runs)
        except LabError as error:
            raise LabError(f"scenarios[{number}].path: {error}") from None


def _each_once(names: Sequence[str], key: str) -> None:
    for number, name in enumerate(names):
        if name in names[:number]:
            raise LabError(f"{key.format(number)}: “{name}” is listed twice")


def _check_levels(levels: Sequence[str], scenarios: Sequence[Scenario]) -> None:
    for number, level in enumerate(levels):
        key = f"oversight_levels[{number}]"
        if level == BASELINE:
            raise LabError(f"{key}: “{BASELINE}” is not a level; see defaults.generate_baseline")
        if lacking := [scenario.name for scenario in scenarios if level not in scenario.oversight]:
            raise LabError(
                f"{key}: “{level}” is not one of {', '.join(OVERSIGHT)}, and there is no "
                f"oversight/{level}.md in {lacking[0]} or beside the config"
            )


def _models(written: ConfigFile, providers: Mapping[str, Provider]) -> Iterator[Provider]:
    for number, entry in enumerate(written.models):
        own = entry.model_dump(exclude={"id", "provider"}, exclude_unset=True)
        yield provider_at(_among(providers, entry.provider, f"models[{number}]"), model=entry.id, **own)


def _judge(entry: JudgeSection, providers: Mapping[str, Provider]) -> Provider | None:
    if not entry.model and not entry.provider:
        return None
    name = entry.model or default_model()
    if entry.provider:
        endpoint = replace(_among(providers, entry.provider, "judge"), model=name)
    else:
        endpoint = provider_for(name).endpoint
    effort = None if "reasoning_effort" in entry.extra_body else judging_effort(name)
    return provider_at(endpoint, reasoning_effort=effort, **entry.model_dump(include=_TUNING))


def _among(providers: Mapping[str, Provider], name: str, key: str) -> Endpoint:
    if name not in providers:
        raise LabError(f"{key}.provider: “{name}” is not among the providers ({', '.join(providers)})")
    return providers[name].endpoint


def _provider(written: ConfigFile, name: str) -> Provider:
    provider = written.providers[name]
    vendor = name if name in _VENDORS and not provider.base_url else None
    if not provider.base_url and not vendor:
        raise LabError(f"providers.{name}.base_url: is required")
    url = provider.base_url or variable(f"{name.upper()}_BASE_URL")
    at_anthropic = vendor == "anthropic" or urlsplit(provider.base_url or "").hostname == "api.anthropic.com"
    api = provider.api or ("anthropic" if at_anthropic else "openai")
    key_name = provider.api_key_env or (f"{vendor.upper()}_API_KEY" if vendor else None)
    endpoint = Endpoint(
        model="",
        api=api,
        key=variable(key_name) if key_name else "",
        key_name=key_name or f"providers.{name}.api_key_env",
        needs_key=key_name is not None,
        # Anthropic's own client adds the /v1.
        base_url=(url.rstrip("/").removesuffix("/v1") if api == "anthropic" else url) or None,
        address_name=f"providers.{name}.base_url",
        timeout_name=f"providers.{name}.timeout_seconds",
        timeout_seconds=provider.timeout_seconds,
        batches=provider.batches,
        responses=provider.responses,
    )
    return provider_at(endpoint, **written.defaults.model_dump(include=_TUNING))
