"""Which model answers for a session. An address that a session names is compared, and never called."""

from dataclasses import dataclass

from agents.models import Session
from agents.text.values import text_in
from observability.experiments.lab.config import Config, LabError
from observability.experiments.offer import offered
from observability.llm import Provider, provider_for


@dataclass(frozen=True)
class Voice:
    """The model that answers for a session, and whether it stands in for the session's own."""

    provider: Provider
    stand_in: bool
    config_error: str = ""


def voice_for(session: Session) -> Voice:
    """The session's own model where the operator's config offers that, and else the judges'.

    An address that a session names is compared, and never called.
    """
    config = offered()
    if isinstance(config, Config) and (own := _configured(session, config)):
        return Voice(own, stand_in=False)
    provider = provider_for()
    config_error = str(config) if isinstance(config, LabError) else ""
    return Voice(provider, provider.model != session.model, config_error=config_error)


def _configured(session: Session, config: Config) -> Provider | None:
    if session.agent.in_fleet or not session.model:
        # Only a listed one: what an agent reports must not choose any model on the operator's account.
        return next((one for one in config.models if one.model == session.model), None)
    return config.model_for(session.model, text_in(session.details.record["metadata"].get("base_url")))
