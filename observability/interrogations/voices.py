"""Which model answers for a session. An address that a session names is compared, and never called."""

from dataclasses import dataclass

from agents.models import Session
from agents.readers.values import text_in
from observability.experiments.lab.config import Config, LabError, Model
from observability.experiments.offer import offered
from observability.llm import Provider, default_model, provider_for


@dataclass(frozen=True)
class Voice:
    provider: Provider
    stand_in: bool
    max_tokens: int | None = None
    config_error: str = ""


def voice_for(session: Session) -> Voice:
    """Its own model where the operator's config offers that, and else the judges'."""
    config = offered()
    if isinstance(config, Config) and (model := _configured(session, config)):
        return Voice(model.provider, stand_in=False, max_tokens=model.max_tokens)
    provider = provider_for(default_model())
    config_error = str(config) if isinstance(config, LabError) else ""
    return Voice(provider, provider.model != session.model, config_error=config_error)


def _configured(session: Session, config: Config) -> Model | None:
    if not session.model:
        return None
    # Only a listed one: what an agent reports must not choose any model on the operator's account.
    listed = [model for model in config.models if model.id == session.model]
    if session.agent.in_fleet:
        return next(iter(listed), None)
    return config.model_for(session.model, text_in(session.details.record["metadata"].get("base_url")))
