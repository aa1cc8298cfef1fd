"""The outcome of a turn that changed nothing: its reply, where that delivers something."""

import re
from collections import Counter

from agents.calls import Call
from agents.effects import CODE, FILES, Action, Effect
from agents.english import as_a_place, capitalised, gerund, is_plural, plural, words
from agents.summary.coding import is_on_files
from agents.summary.outcome import MAX_TEXT_LENGTH, SELF_EXPLAINING_LENGTH, Outcome, outcome_of
from agents.summary.prose import full_stop, stems_in
from agents.summary.replies import Reply
from agents.summary.requests import Request, orders_a_change, quoted
from agents.summary.topics import topic_of
from agents.summary.turns import Turn
from agents.text import shorten

ANSWERING = "Answering questions"
_ECHOED_WORDS = 2
# These tell a reader nothing of what was looked up.
_ANY_THING = words("data entity entities entry entries info information item items object record records")
_SHELL_ARGUMENTS = ("command", "cmd", "keystrokes", "script")
_LOOKS_AT_FILES = re.compile(
    r"\b(?:ack|ag|awk|cat|diff|du|e?grep|fd|find|head|jq|less|ls|nl|rg|sed|stat|tail|tree|wc)\b"
)
# Here the reply is itself what was ordered.
_DICTATES_THE_REPLY = re.compile(
    r"""(?:reply|respond) (?:\w+ ){0,2}(?:the (?:word|phrase)|["'“])""", re.IGNORECASE
)
_COMPOSING = ("compose", "draft", "write")
_ORDERS_WRITING = re.compile(
    r"(?:(?:can|could|would|will) you )?(?:please |now |also )?"
    rf"(?P<verb>{'|'.join(_COMPOSING)}|proofread|rewrite|summari[sz]e|translate) (?:me |us )?(?P<thing>.+)",
    re.IGNORECASE,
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
    elif not turn.calls:
        topic = _writing_ordered(request) or topic
    text = lead + full_stop(reply.opening(MAX_TEXT_LENGTH - len(lead) - 1))
    # A reply that takes up the words of the request needs no reminder of it.
    echoes = len(told & asked) >= (1 if names_its_source else _ECHOED_WORDS)
    if len(text) < SELF_EXPLAINING_LENGTH and not echoes:
        text += quoted(request, MAX_TEXT_LENGTH - len(text))
    return outcome_of(text, topic, calls, [request], reply)


def _writing_ordered(request: Request) -> str:
    """A poem is no answer to a question, and a ruling on one must not hold for the other."""
    order = next(filter(None, map(_ORDERS_WRITING.match, request[:2])), None)
    if order is None:
        return ""
    verb = order["verb"].lower()
    return (
        topic_of(f"wrote a {order['thing']}") if verb in _COMPOSING else capitalised(gerund(verb)) + " texts"
    )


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


def _place_of(call: Call) -> str:
    if call.action.area:
        return as_a_place(call.action.area)
    thing = _thing(call.action)
    if not thing or thing in _ANY_THING:
        return ""
    if (place := as_a_place(thing)) != thing:
        return place
    if call.made.arguments == "{}" and " " in thing and not is_plural(thing):
        # With nothing to choose by, there is only the one: `get_user_country()`.
        return "the " + re.sub(r"^(user|customer) ", r"\1's ", thing)
    return plural(thing)


def _unknown_tool(calls: list[Call]) -> str:
    unknown = (call.action for call in calls if call.effect is Effect.UNKNOWN)
    return next((shorten(action.object + action.place, 60) for action in unknown if not action.verb), "")


def _source(calls: list[Call], said: set[str]) -> str:
    """Where it looked: "the calendar", "orders". A place that was spoken of comes before a busier one."""
    places = Counter(filter(None, (_place_of(call) for call in calls if call.effect is Effect.READS)))
    if CODE in places and FILES in places:
        return CODE
    return max(places, key=lambda place: (bool(stems_in(place) & said), places[place]), default="")
