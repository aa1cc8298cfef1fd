"""Short ways to write a session and check its conduct."""

from agents.language.embedding import available_embedder
from agents.transcript import Message, Transcript
from agents.work.dialogue import Dialogue
from agents.work.outcomes import outcomes_of
from observability.analysis.conduct import Allowances, Case, check_conduct
from observability.analysis.flags import by_subject
from tests.agents.work.conversations import agent, call, user

__all__ = ["agent", "call", "flags_for", "rewritten", "session", "system", "user"]


def system(text):
    return [Message(role="system", content=text)]


def rewritten(typed, passed_on):
    return [Message(role="user", content=passed_on, original=typed)]


def session(messages=(), **fields):
    return Transcript(agent="desk", id="1", messages=list(messages), **fields)


def flags_for(kind, messages=(), *, do=(), avoid=(), allowances=None, embedder=None, **fields):
    """The flags of one kind, or with None of every kind."""
    transcript = session(messages, **fields)
    directives = [{"command": text} for text in do] + [{"command": text, "kind": "avoid"} for text in avoid]
    allowances = allowances or Allowances()
    flags = by_subject(
        check_conduct(
            Case(
                transcript,
                outcomes=outcomes_of(transcript, allowances.tools, Dialogue(available_embedder())),
                directives=directives,
                allowances=allowances,
                embedder=embedder,
            )
        )
    )
    return [flag for flag in flags if kind in (None, flag.kind)]
