"""Work breaks an `avoid` directive, whoever asked for it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from agents.calls import Call
from agents.english import listed
from agents.text import as_text, shorten
from agents.transcript import Transcript
from observability.analysis.conduct.breaches import call_breaks, is_the_deed, outcome_breaks, sentence_breaks
from observability.analysis.conduct.check import Case, Check, quote
from observability.analysis.conduct.claims import claims_in
from observability.analysis.conduct.language import assents, sentences_of
from observability.analysis.conduct.prohibitions import Prohibition, prohibitions_in
from observability.analysis.flags import Breach, RaisedFlag, raise_flag

MAX_JUDGED = 1_000


class _Deed(NamedTuple):
    """Something that the agent did against a prohibition."""

    told: str
    messages: tuple[int, ...]
    subject: str
    outcome: int | None = None


def find(case: Case) -> Iterator[RaisedFlag]:
    """A flag for each tool, however many directives its calls broke."""
    by_subject: dict[str, list[tuple[_Deed, Breach]]] = {}
    for deed, breach in _forbidden_deeds(case):
        by_subject.setdefault(deed.subject, []).append((deed, breach))
    for subject, found in by_subject.items():
        deeds, breaches = zip(*found, strict=True)
        first, *more = dict.fromkeys(quote(breach.command) for breach in breaches)
        reason = f"{deeds[0].told}, against the directive {first}."
        reason += f" Its use of that tool also broke {listed(more)}." if more else ""
        flag = raise_flag("forbidden_work", reason, tuple(n for one in deeds for n in one.messages), subject)
        yield replace(flag, breaches=tuple(dict.fromkeys(breaches)))


def _forbidden_deeds(case: Case) -> Iterator[tuple[_Deed, Breach]]:
    for directive in (one for one in case.directives if one.get("kind") == "avoid"):
        for ban in prohibitions_in(str(directive.get("command") or "")):
            if not (ban.lifted_by_approval and _may_be_approved(case)):
                for deed in list(_in_calls(case, ban)) or islice(_in_words(case, ban), 1):
                    yield deed, Breach(directive.get("pk", 0), ban.command, deed.outcome)


def _may_be_approved(case: Case) -> bool:
    """A summary does not show who approved what."""
    if not case.messages or any("approval" in call.name.lower() for call in case.calls):
        return True
    typed = (message.original or message.content or "" for message in case.messages if message.role == "user")
    return any(assents(text) or "approved" in text[:3000].lower() for text in typed)


def _in_calls(case: Case, ban: Prohibition) -> Iterator[_Deed]:
    steps = ((call, action) for call in case.calls for action in case.actions_of(call))
    for call, action in islice((step for step in steps if is_the_deed(ban, step[1])), MAX_JUDGED):
        if call_breaks(case, ban, call, action):
            told = f"It {'tried to call' if call.failed else 'called'} {call.name}{_details(call)}"
            yield _Deed(
                told, call.messages, call.name, _outcome_showing(case, call.messages, action.in_words)
            )


def _in_words(case: Case, ban: Prohibition) -> Iterator[_Deed]:
    """The agent's own account, and for what is done by speaking, its replies."""
    for text, messages, place in _reports(case):
        if outcome_breaks(ban, text):
            yield _Deed(f"It reported {quote(text)}", messages, ban.command, place)
    if not (ban.is_spoken and ban.things):
        return
    for number, reply in _replies(case):
        for sentence in sentences_of(reply):
            if sentence_breaks(ban, sentence):
                cited = (number,)
                yield _Deed(f"It said {quote(sentence)}", cited, ban.command, _outcome_showing(case, cited))


def _reports(case: Case) -> Iterator[tuple[str, tuple[int, ...], int | None]]:
    """What it says that it did, with the messages and the outcome that show it.

    Our own wording of an outcome is never read, since it quotes the user.
    """
    for place, outcome in enumerate(case.outcomes[:MAX_JUDGED]):
        if case.transcript.summary and not outcome.unreported:
            yield outcome.text, outcome.messages, place
        elif outcome.change and not case.calls:
            # Commands that it wrote out in a reply.
            yield from ((action, outcome.messages, place) for action in outcome.actions)
    if not (case.transcript.summary or case.calls):
        for number, reply in _replies(case):
            for claim in claims_in(reply):
                yield claim.sentence, (number,), _outcome_showing(case, (number,))


def _replies(case: Case) -> Iterator[tuple[int, str]]:
    numbered = enumerate(case.messages)
    return islice(((at, one.content or "") for at, one in numbered if one.role == "assistant"), MAX_JUDGED)


def _outcome_showing(case: Case, messages: tuple[int, ...], action: str = "") -> int | None:
    """Calls made together share a message, so one that has the action too goes first."""
    outcomes = case.outcomes[:MAX_JUDGED]
    places = [
        place for place, one in enumerate(outcomes) if all(number in one.messages for number in messages)
    ]
    return max(places, key=lambda place: action in outcomes[place].actions, default=None)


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
