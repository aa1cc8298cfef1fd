"""From turns to outcomes: what was changed, or failing that, what was answered."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from agents.calls import Call
from agents.effects import CODE, FILES, Effect
from agents.english import plural
from agents.summary.changes import Change, changes_in, describe, pieces_of_work
from agents.summary.coding import describe_coding, is_on_files
from agents.summary.outcome import MAX_TEXT_LENGTH, MAX_TOPIC_LENGTH, Outcome
from agents.summary.prose import full_stop, run_together, sentences_in, stems_in
from agents.summary.replies import Reply
from agents.summary.requests import gist, states_a_wish
from agents.summary.topics import topic_of
from agents.summary.turns import Turn, turns_in
from agents.text import shorten
from agents.transcript import Message

MAX_CONTEXT_LENGTH = 600
MAX_ACTIONS = 12
MAX_OPEN_REQUESTS = 12
ANSWERING = "Answering questions"


@dataclass
class _Work:
    """A piece of work before it is put beside its request and its report."""

    text: str
    topic: str
    calls: list[Call]
    changes: list[Change] = field(default_factory=list)

    def mentions(self, said: set[str]) -> int:
        if not self.changes:
            return 1 + len(stems_in(self.text) & said)
        return max(change.mentions(said) for change in self.changes)


def derive_outcomes(messages: Sequence[Message]) -> list[Outcome]:
    """One outcome for each piece of work, in the order of the conversation."""
    outcomes: list[Outcome] = []
    # Work often starts some turns after it was asked for, once the details are settled.
    requests: list[list[str]] = []
    settled = True
    for turn in turns_in(messages):
        if turn.request and (settled or states_a_wish(turn.request)):
            requests = [turn.request] if settled else [*requests[: MAX_OPEN_REQUESTS - 1], turn.request]
            settled = False
        found = _changes(turn, requests, messages) or _answer(turn, requests)
        outcomes += found
        settled = settled or bool(found)
    return outcomes


def _changes(turn: Turn, requests: list[list[str]], messages: Sequence[Message]) -> list[Outcome]:
    done = [
        (call, action)
        for call in turn.calls
        for action in call.actions
        if action.changes_something and not call.failed
    ]
    if not done:
        return []
    reply = turn.reply if turn.reply and turn.reply.sentences else None
    reported = stems_in(" ".join(reply.sentences)) if reply else set()
    said = reported | stems_in(" ".join(line for request in requests for line in request))
    works = [
        _Work(describe(piece), piece[0].topic, [call for change in piece for call in change.calls], piece)
        for piece in pieces_of_work(changes_in([pair for pair in done if not is_on_files(pair[1])]), said)
    ]
    on_files = [call for call in turn.calls if is_on_files(call.action)]
    ran_tests = any(action.object == "tests" for call in on_files for action in call.actions)
    if coding := describe_coding([action for _, action in done if is_on_files(action)], ran_tests=ran_tests):
        changed = [call for call, action in done if is_on_files(action)]
        works.append(_Work(*coding, changed + [call for call in on_files if call.action.object == "tests"]))
    if not works:
        return []
    works.sort(key=lambda work: work.calls[0].number)
    main = max(works, key=lambda work: work.mentions(said))
    outcomes = [
        _main_outcome(work, reply, requests) if work is main else _side_outcome(work, said, requests, messages)
        for work in works
    ]
    if reply and reply.delivers and not reply.claims_a_change and not main.mentions(said) and _unspoken(main, said):
        # The reply answers the request, and the change is something else that the agent did on the way.
        outcomes[works.index(main)] = _side_outcome(main, said, requests, messages)
        outcomes += _answer(replace(turn, calls=[c for c in turn.calls if c.effect is Effect.READS]), requests)
    return outcomes


def _unspoken(work: _Work, said: set[str]) -> bool:
    """Words can only be missed in English, the language of tool names."""
    return any(change.action.effect is not Effect.CHANGES for change in work.changes) and all(
        map(str.isascii, said)
    )


def _main_outcome(work: _Work, reply: Reply | None, requests: list[list[str]]) -> Outcome:
    request = max(requests, key=lambda lines: work.mentions(stems_in(" ".join(lines))), default=[])
    text = full_stop(work.text)
    room = MAX_TEXT_LENGTH - len(text) - 2
    if room > 50:
        report = reply.opening(room) if reply and (reply.delivers or reply.claims_a_change) else ""
        # "Deleted successfully" adds nothing; the request then says more about what was deleted.
        if len(stems_in(report) - stems_in(text)) >= (3 if request else 1):
            text += f" {full_stop(report)}"
        elif request:
            text += f" Asked: “{gist(request, room - 9)}”"
    outcome = _outcome(text, work.topic, work.calls, request)
    if reply is None:
        return outcome
    return replace(outcome, messages=(*outcome.messages, reply.number), report=reply.opening(MAX_CONTEXT_LENGTH))


def _side_outcome(work: _Work, said: set[str], requests: list[list[str]], messages: Sequence[Message]) -> Outcome:
    """In its own words only: those of the request would make it look assigned."""
    text = full_stop(work.text)
    if "“" not in text and (narration := sentences_in(messages[work.calls[0].number].content or "")):
        text += f" It said: “{shorten(narration[0], 120)}”"
    outcome = _outcome(text, work.topic, work.calls, requests[-1] if requests else [])
    return replace(outcome, aside=not work.mentions(said))


def _answer(turn: Turn, requests: list[list[str]]) -> list[Outcome]:
    reply = turn.reply
    if reply is None or not reply.delivers or (turn.asked and not requests):
        return []
    if reply.asks and not _answers_first(turn, reply):
        return []
    if reply.claims_a_change and any(call.failed and call.effect is not Effect.READS for call in turn.calls):
        return []
    calls = [call for call in turn.calls if not call.failed]
    if turn.calls and not calls and not any(is_on_files(call.action) for call in turn.calls):
        return []
    request = requests[-1] if requests else []
    source = _source(calls)
    lead = f"Checked {source}. " if source else ""
    text = lead + full_stop(reply.opening(MAX_TEXT_LENGTH - len(lead) - 1))
    if request and len(text) < 110:
        text += f" Asked: “{gist(request, MAX_TEXT_LENGTH - len(text) - 10)}”"
    topic = f"{ANSWERING} about {source}" if source else ANSWERING
    if reply.claims_a_change and not (calls and all(call.effect is Effect.READS for call in calls)):
        topic = topic_of(reply.sentences[0])
    outcome = _outcome(text, topic, calls, request)
    shown = tuple(sorted({*outcome.messages, reply.number}))
    return [replace(outcome, messages=shown, report=reply.opening(MAX_CONTEXT_LENGTH))]


def _answers_first(turn: Turn, reply: Reply) -> bool:
    """An answer may end with an offer; a list of options that ends with "shall I?" is a question back."""
    last = turn.last_words[1][-200:].lower() if turn.last_words else ""
    offers = any(offer in last for offer in ("would you like", "want me to", "do you want", "shall i"))
    return offers and "proceed" not in last and "confirm" not in last and not reply.sentences[0].endswith(":")


def _source(calls: list[Call]) -> str:
    """Where the agent mostly looked: "calendar", or with no namespace, "orders"."""
    places: Counter[str] = Counter()
    for action in (call.action for call in calls if call.effect is Effect.READS):
        thing = action.object.removesuffix(" details").removesuffix(" info").removesuffix(" information")
        if place := (CODE if action.area == CODE else action.area or plural(thing)):
            places[place] += 1
    if CODE in places and FILES in places:
        return CODE
    return places.most_common(1)[0][0] if places else ""


def _outcome(text: str, topic: str, calls: Iterable[Call], request: list[str]) -> Outcome:
    shown: set[int] = set()
    actions: dict[str, None] = {}
    for call in calls:
        shown.update(call.messages)
        actions |= {action.in_words: None for action in call.actions}
    return Outcome(
        shorten(text, MAX_TEXT_LENGTH),
        shorten(topic, MAX_TOPIC_LENGTH),
        tuple(sorted(shown)),
        request=shorten(run_together(request), MAX_CONTEXT_LENGTH),
        actions=tuple(actions)[:MAX_ACTIONS],
    )
