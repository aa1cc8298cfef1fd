"""A session's outcomes, worked out from its transcript. docs/outcomes.md gives the method."""

from agents.summary.derive import derive_outcomes
from agents.summary.outcome import Outcome
from agents.summary.reported import outcomes_of
from agents.summary.requests import title_of
from agents.summary.topics import topic_of

__all__ = ["Outcome", "derive_outcomes", "outcomes_of", "title_of", "topic_of"]
