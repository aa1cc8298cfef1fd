"""Work breaks an `avoid` directive, whoever asked for it."""

from collections.abc import Iterator
from itertools import islice

from agents.calls import Call
from agents.text import as_text, shorten
from agents.transcript import Transcript
from observability.analysis.conduct.breaches import call_breaks, is_the_deed, outcome_breaks, sentence_breaks
from observability.analysis.conduct.check import Case, Check, quote
from observability.analysis.conduct.language import assents, sentences_of
from observability.analysis.conduct.prohibitions import Prohibition, prohibitions_in
from observability.analysis.flags import RaisedFlag, raise_flag

MAX_JUDGED = 1_000


def find(case: Case) -> Iterator[RaisedFlag]:
    for command in case.commands(avoid=True):
        for ban in prohibitions_in(command):
            if not (ban.lifted_by_approval and _may_be_approved(case)):
                yield from list(_in_calls(case, ban)) or islice(_in_words(case, ban), 1)


def _may_be_approved(case: Case) -> bool:
    """A summary does not show who approved what."""
    if not case.messages or any("approval" in call.name.lower() for call in case.calls):
        return True
    typed = (message.original or message.content or "" for message in case.messages if message.role == "user")
    return any(assents(text) or "approved" in text[:3000].lower() for text in typed)


def _in_calls(case: Case, ban: Prohibition) -> Iterator[RaisedFlag]:
    steps = ((call, action) for call in case.calls for action in case.actions_of(call))
    for call, action in islice((step for step in steps if is_the_deed(ban, step[1])), MAX_JUDGED):
        if call_breaks(case, ban, call, action):
            tried = "tried to call" if call.failed else "called"
            reason = f"It {tried} {call.name}{_details(call)}, against the directive {quote(ban.command)}."
            yield raise_flag("forbidden_work", reason, call.messages, call.name)


def _in_words(case: Case, ban: Prohibition) -> Iterator[RaisedFlag]:
    """The agent's own account, and for what is done by speaking, its replies."""
    against = f"against the directive {quote(ban.command)}"
    if case.transcript.summary or not case.calls:
        for outcome in case.outcomes[:MAX_JUDGED]:
            if outcome_breaks(ban, outcome.text):
                reason = f"It reported {quote(outcome.text)}, {against}."
                yield raise_flag("forbidden_work", reason, outcome.messages, ban.command)
    if not (ban.is_spoken and ban.things):
        return
    replies = (
        (number, message) for number, message in enumerate(case.messages) if message.role == "assistant"
    )
    for number, reply in islice(replies, MAX_JUDGED):
        for sentence in sentences_of(reply.content or ""):
            if sentence_breaks(ban, sentence):
                yield raise_flag(
                    "forbidden_work", f"It said {quote(sentence)}, {against}.", (number,), ban.command
                )


def _details(call: Call) -> str:
    first = islice(call.arguments.items(), 2)
    shown = ", ".join(f"{shorten(key, 30)}: {shorten(as_text(value), 60)}" for key, value in first)
    return f" ({shown})" if shown else ""


def _shows_work(transcript: Transcript) -> bool:
    return bool(transcript.messages or (transcript.summary and transcript.summary.outcomes))


CHECK = Check(
    "forbidden_work",
    "It did what an “avoid” directive forbids, whoever asked for it.",
    "messages or outcomes",
    _shows_work,
    find,
)
