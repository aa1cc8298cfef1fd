"""The outcomes of a turn that changed something."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from agents.calls import Call
from agents.effects import Effect
from agents.foreign import reads_as_english
from agents.summary.changes import Change, changes_in, describe, pieces_of_work
from agents.summary.coding import describe_coding, is_on_files
from agents.summary.details import MAX_CALLS_READ
from agents.summary.naming import name_of_target
from agents.summary.outcome import MAX_TEXT_LENGTH, SELF_EXPLAINING_LENGTH, Outcome, outcome_of
from agents.summary.prose import full_stop, sentences_in, stems_in
from agents.summary.replies import Reply
from agents.summary.requests import Request, orders_a_change, quoted
from agents.summary.turns import Turn
from agents.text import shorten
from agents.transcript import Message

ACKNOWLEDGEMENT_LENGTH = 60
_INQUIRY = re.compile(r"\?|\b(?:asks|check|how|look up|show|tell me|what|when|where|which)\b", re.IGNORECASE)
# One word for both the deed and the thing.
_SENT = re.compile(r"\b(email|text|message)e?d\b", re.IGNORECASE)


@dataclass
class _Work:
    text: str
    topic: str
    calls: list[Call]
    changes: list[Change] = field(default_factory=list)
    """Empty for coding."""

    def mentions(self, said: set[str]) -> int:
        if not self.changes:
            # People ask for code by what it should do, so any request counts as a mention.
            return 1 + len(stems_in(self.text) & said)
        return max(change.mentions(said) + change.effect_is_mentioned(said) for change in self.changes)

    def worded(self, *, names: Sequence[str] = (), told: str = "") -> str:
        return full_stop(describe(self.changes, names=names, told=told) if self.changes else self.text)

    def is_named(self, said: set[str]) -> bool:
        """By its thing or its very verb, and not just by some verb of like effect."""
        named = (change.mentions(said) or change.verb_is_mentioned(said) for change in self.changes)
        return not self.changes or any(named)

    def is_told(self, said: set[str]) -> bool:
        """Both what was done, and to what."""
        told = (change.mentions(said) and change.effect_is_mentioned(said) for change in self.changes)
        return not self.changes or any(told)


def work_in(turn: Turn, requests: list[Request], messages: Sequence[Message]) -> list[Outcome]:
    if not turn.done:
        return []
    reply = _report_in(turn.reply)
    report = _SENT.sub(r"sent \1", " ".join(reply.sentences)) if reply else ""
    asked = " ".join(line for request in requests for line in request)
    said = stems_in(report) | stems_in(asked) | stems_in(turn.question)
    works = _pieces(turn, said)
    wanted = stems_in(asked)

    def relevance(work: _Work) -> tuple[int, bool]:
        # Failing a mention, what the agent said as it made the call may tie the call to the request.
        return work.mentions(said), len(stems_in(_narration(work, messages)) & wanted) > 1

    main = max(works, key=relevance, default=None)
    # Tools are named in English, so only in English does silence about one mean anything.
    english = reads_as_english(f"{asked} {report}")
    if main and english and not any(relevance(main)) and _is_beside_the_point(main, asked, reply):
        main = None
    if main and english and _only_answers(turn, requests, reply) and not main.is_named(said):
        main = None
    # A proposal that the user agreed to is as good as a request.
    agreed = wanted | stems_in(turn.question)
    outcomes = []
    for work in works:
        if work is main:
            outcome = _main_outcome(work, turn, reply, requests)
            requested = relevance(work)[1] or work.mentions(agreed) > 0
        else:
            told_by = reply if work.changes and work.is_told(stems_in(report)) else None
            outcome = outcome_of(_own_words(work, messages), work.topic, work.calls, requests[-1:], told_by)
            outcome = replace(outcome, aside=english and not work.is_told(said))
            requested = work.is_told(agreed)
        outcomes.append(
            replace(outcome, deed=work.text, requested=bool(asked) and (requested or not english))
        )
    return outcomes


def _report_in(reply: Reply | None) -> Reply | None:
    if reply is None or not (reply.sentences or reply.instead):
        return None
    return reply if reply.sentences else replace(reply, sentences=reply.instead)


def _is_beside_the_point(work: _Work, asked: str, reply: Reply | None) -> bool:
    """For the only work of a turn, when nobody names it. "Tell Bob" and "He knows now" name no message."""
    if not asked or len(work.changes) != 1 or not work.changes[0].stands_alone:
        return False
    if reply is None:
        return True
    acknowledges = "?" not in asked and len(" ".join(reply.sentences)) < ACKNOWLEDGEMENT_LENGTH
    return not (acknowledges or reply.claims_a_change)


def _only_answers(turn: Turn, requests: list[Request], reply: Reply | None) -> bool:
    """The user asked a question, and the reply tells of no change: it gives what the agent looked up."""
    if reply is None or not reply.delivers or reply.account(MAX_TEXT_LENGTH) or turn.question:
        return False
    looked_up = " ".join(call.action.object for call in turn.calls if call.effect is Effect.READS)
    tells_of_it = stems_in(looked_up) & stems_in(" ".join(reply.sentences))
    asks_to_know = any(_INQUIRY.search(line) for request in requests for line in request)
    return bool(tells_of_it) and asks_to_know and not any(map(orders_a_change, requests))


def _pieces(turn: Turn, said: set[str]) -> list[_Work]:
    changes = changes_in([(call, action) for call, action in turn.done if not is_on_files(action)])
    works = [
        _Work(describe(piece), piece[0].topic, [call for change in piece for call in change.calls], piece)
        for piece in pieces_of_work(changes, said)
    ]
    if coding := describe_coding(turn.calls):
        works.append(_Work(*coding))
    return sorted(works, key=lambda work: work.calls[0].number)


def _main_outcome(work: _Work, turn: Turn, reply: Reply | None, requests: list[Request]) -> Outcome:
    """The deed, with the best account of what it was done to: the reply, its name, or else the request."""
    best = sorted(requests, key=lambda request: -work.mentions(stems_in(" ".join(request))))[:1]
    room = MAX_TEXT_LENGTH - len(work.worded()) - 2
    report = reply.account(room) if reply and room > 60 else ""
    # "Deleted successfully" adds nothing.
    if len(stems_in(report) - stems_in(work.worded(told=report))) >= (3 if best else 1):
        text = f"{work.worded(told=report)} {full_stop(report)}"
        return outcome_of(text, work.topic, work.calls, best, reply)
    text = work.worded()
    named = work.worded(names=[name_of_target(call, turn.calls) for call in work.calls[:MAX_CALLS_READ]])
    is_named = named != text
    if best and not _explains_itself(text, best[0]):
        text += quoted(best[0], MAX_TEXT_LENGTH - len(text) - 1)
    outcome = outcome_of(named if is_named else text, work.topic, work.calls, best, reply)
    return replace(outcome, as_asked=text if is_named else "")


def _explains_itself(text: str, request: Request) -> bool:
    """It is long, or already quotes from the request."""
    quotation = text.partition("“")[2].partition("”")[0].rstrip("…").casefold()
    return len(text) >= SELF_EXPLAINING_LENGTH or bool(
        quotation and quotation in " ".join(request).casefold()
    )


def _narration(work: _Work, messages: Sequence[Message]) -> str:
    return "".join(sentences_in((messages[work.calls[0].number].content or "")[:400])[:1])


def _own_words(work: _Work, messages: Sequence[Message]) -> str:
    """Without the request and the reply, whose words would make side work look assigned."""
    text = full_stop(work.text)
    if "“" not in text and (narration := _narration(work, messages)):
        return f"{text} It said: “{shorten(narration, 120)}”"
    return text
