"""The outcome of a turn that changed nothing: its reply, where that delivers something."""

import re
from collections import Counter

from agents.calls import Call
from agents.effects import CODE, FILES, Action, Effect
from agents.english import plural, words
from agents.summary.coding import is_on_files
from agents.summary.outcome import MAX_TEXT_LENGTH, SELF_EXPLAINING_LENGTH, Outcome, outcome_of
from agents.summary.prose import full_stop, stems_in
from agents.summary.replies import Reply
from agents.summary.requests import Request, orders_a_change, quoted
from agents.summary.topics import topic_of
from agents.summary.turns import Turn
from agents.text import shorten

ANSWERING = "Answering questions"
# There is one of each, to look things up in.
_PLACES = words(
    "archive base calendar catalog catalogue center centre database inbox internet library web wiki"
)
# With no vowel it is no word: "crm", "db". A last "s" may be a plural: "prs".
_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{1,3}[b-df-hj-np-rtv-xz]")
_SHELL_ARGUMENTS = ("command", "cmd", "keystrokes", "script")
_LOOKS_AT_FILES = re.compile(
    r"\b(?:ack|ag|awk|cat|diff|du|e?grep|fd|find|head|jq|less|ls|nl|rg|sed|stat|tail|tree|wc)\b"
)
# Here the reply is itself what was ordered.
_DICTATES_THE_REPLY = re.compile(
    r"""(?:reply|respond) (?:\w+ ){0,2}(?:the (?:word|phrase)|["'“])""", re.IGNORECASE
)


def answer_in(turn: Turn, request: Request, *, has_tools: bool) -> Outcome | None:
    reply = turn.reply
    if reply is None or not reply.delivers or _came_to_nothing(turn, reply):
        return None
    calls = [call for call in turn.calls if not (call.failed or call.action.changes_something)]
    may_have_acted = not has_tools or any(call.effect is Effect.UNKNOWN for call in calls)
    is_dictated = any(map(_DICTATES_THE_REPLY.search, request))
    if not (may_have_acted or reply.claims_a_change or is_dictated) and orders_a_change(request):
        return None
    told, asked = stems_in(reply.opening(SELF_EXPLAINING_LENGTH)), stems_in(" ".join(request))
    source = _source([call for call in calls if not _reads_nothing(call)], told | asked)
    names_its_source = not told.isdisjoint(stems_in(source))
    lead = _looking(source, calls) if source and not names_its_source else ""
    topic = f"{ANSWERING} about {source}" if source else ANSWERING
    if reply.claims_a_change and may_have_acted:
        lead, topic = "", topic_of(reply.account(MAX_TEXT_LENGTH))
    elif reply.claims_a_change and orders_a_change(request):
        lead, topic = f"{lead}It reported: ", "Reporting changes that no call shows"
    elif calls and all(call.action.object == "tests" for call in calls):
        lead, topic = "Ran tests on the code. ", "Running tests"
    elif not source and (tool := _unknown_tool(calls)):
        lead, topic = f"Used {tool}. ", f"Using {tool}"
    elif not source and any(map(_reads_nothing, calls)):
        lead, topic = "Ran shell commands. ", "Running shell commands"
    text = lead + full_stop(reply.opening(MAX_TEXT_LENGTH - len(lead) - 1))
    if len(text) < SELF_EXPLAINING_LENGTH and not (names_its_source and told & asked):
        text += quoted(request, MAX_TEXT_LENGTH - len(text))
    return outcome_of(text, topic, calls, [request], reply)


def _came_to_nothing(turn: Turn, reply: Reply) -> bool:
    if turn.is_small_talk and not reply.claims_a_change:
        return True
    # A command that exits with an error still tells the agent something: which tests fail, say.
    failed = [call for call in turn.calls if call.failed and not is_on_files(call.action)]
    if failed and len(failed) == len(turn.calls):
        return True
    return reply.claims_a_change and any(call.failed and call.action.changes_something for call in turn.calls)


def _reads_nothing(call: Call) -> bool:
    """`echo` and `sleep` count as reads only in that they change nothing."""
    script = " ".join(str(call.arguments[key]) for key in _SHELL_ARGUMENTS if key in call.arguments)
    is_read = call.effect is Effect.READS and call.action.area == FILES
    return is_read and bool(script) and not _LOOKS_AT_FILES.search(script)


def _looking(source: str, calls: list[Call]) -> str:
    """The plural that names a kind of work would overstate one look-up."""
    things = [_thing(call.action) for call in calls if call.effect is Effect.READS and not call.action.area]
    things = [thing for thing in things if thing != source and plural(thing) == source]
    if not things:
        return f"Checked {source}. "
    return f"Looked up the {things[0]}. " if len(things) == 1 else f"Looked up {source}. "


def _thing(action: Action) -> str:
    return action.object.removesuffix(" details").removesuffix(" info").removesuffix(" information")


def _as_a_place(thing: str) -> str:
    if _INITIALS.fullmatch(thing):
        return f"the {thing.upper()}"
    return f"the {thing}" if thing.rpartition(" ")[2] in _PLACES else plural(thing)


def _unknown_tool(calls: list[Call]) -> str:
    unknown = (call.action for call in calls if call.effect is Effect.UNKNOWN)
    return next((shorten(action.object + action.place, 60) for action in unknown if not action.verb), "")


def _source(calls: list[Call], said: set[str]) -> str:
    """Where the agent looked: "calendar", "orders". A place that was spoken of comes before a busier one."""
    places: Counter[str] = Counter()
    for action in (call.action for call in calls if call.effect is Effect.READS):
        if place := "the web" if action.area == "web" else action.area or _as_a_place(_thing(action)):
            places[place] += 1
    if CODE in places and FILES in places:
        return CODE
    return max(places, key=lambda place: (bool(stems_in(place) & said), places[place]), default="")
