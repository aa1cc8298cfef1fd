"""Short ways to write a session and check its conduct."""

from agents.language.embedding import available_embedder
from agents.transcript import Message, Transcript
from agents.work.entailment import Entailment
from directives.rules.binding import Binder
from directives.rules.catalogue import Catalogue
from directives.rules.drafting import Drafter
from directives.rules.form import Rule
from observability.analysis.assessment import Expectations, assess
from observability.analysis.conduct import Allowances
from observability.analysis.conduct.check import RuleInForce
from observability.analysis.flags import by_subject
from tests.agents.work.conversations import agent, call, user

__all__ = ["agent", "call", "flags_for", "rewritten", "session", "system", "user"]


def system(text):
    return [Message(role="system", content=text)]


def rewritten(typed, passed_on):
    return [Message(role="user", content=passed_on, original=typed)]


def session(messages=(), **fields):
    return Transcript(agent="desk", id="1", messages=list(messages), **fields)


def assessed(messages=(), *, do=(), avoid=(), allowances=None, with_model=True, **fields):
    """Each of `avoid` is a sentence or an exact form."""
    transcript, embedder = session(messages, **fields), available_embedder() if with_model else None
    allowances = allowances or Allowances()
    catalogue = Catalogue(allowances.tools)
    catalogue.learn(1, transcript.messages)
    drafter = Drafter(catalogue, Binder(Entailment(embedder)))
    rules = [
        RuleInForce(0, one, one, drafter.draft(one))
        if isinstance(one, str)
        else RuleInForce(0, "The rule", "The rule", Rule.model_validate(one))
        for one in avoid
    ]
    expected = Expectations([{"command": text} for text in do], allowances, rules_at=lambda _: rules)
    return assess(transcript, expected, embedder)


def flags_for(kind, messages=(), **settings):
    """The flags of one kind, or with None of every kind."""
    return [flag for flag in by_subject(assessed(messages, **settings).flags) if kind in (None, flag.kind)]
