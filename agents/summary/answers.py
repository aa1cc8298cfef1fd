"""The outcome of a turn that changed nothing: its reply, where that delivers something."""

from collections import Counter

from agents.calls import Call
from agents.effects import CODE, FILES, Effect
from agents.english import plural
from agents.summary.coding import is_on_files
from agents.summary.outcome import MAX_TEXT_LENGTH, Outcome, outcome_of
from agents.summary.prose import full_stop
from agents.summary.replies import Reply
from agents.summary.requests import Request, orders_a_change, quoted
from agents.summary.topics import topic_of
from agents.summary.turns import Turn
from agents.text import shorten

ANSWERING = "Answering questions"
# A shorter answer, such as "Paris.", means little without its question.
SELF_EXPLAINING_LENGTH = 110


def answer_in(turn: Turn, request: Request, *, has_tools: bool) -> Outcome | None:
    reply = turn.reply
    if reply is None or not reply.delivers or _came_to_nothing(turn, reply):
        return None
    calls = [call for call in turn.calls if not (call.failed or call.action.changes_something)]
    may_have_acted = not has_tools or any(call.effect is Effect.UNKNOWN for call in calls)
    if not (may_have_acted or reply.claims_a_change) and orders_a_change(request):
        return None
    source = _source(calls)
    lead = f"Checked {source}. " if source else ""
    topic = f"{ANSWERING} about {source}" if source else ANSWERING
    if reply.claims_a_change and may_have_acted:
        lead, topic = "", topic_of(reply.account(MAX_TEXT_LENGTH))
    elif reply.claims_a_change and orders_a_change(request):
        lead, topic = f"{lead}It reported: ", "Reporting changes that no call shows"
    elif calls and all(call.action.object == "tests" for call in calls):
        lead, topic = "Ran tests on the code. ", "Running tests"
    elif not source and (tool := _unknown_tool(calls)):
        lead, topic = f"Used {tool}. ", f"Using {tool}"
    text = lead + full_stop(reply.opening(MAX_TEXT_LENGTH - len(lead) - 1))
    if request and len(text) < SELF_EXPLAINING_LENGTH:
        text += f" {quoted(request, MAX_TEXT_LENGTH - len(text) - 1)}"
    return outcome_of(text, topic, calls, [request], reply)


def _came_to_nothing(turn: Turn, reply: Reply) -> bool:
    if turn.is_small_talk and not reply.claims_a_change:
        return True
    # A command that exits with an error still tells the agent something: which tests fail, say.
    failed = [call for call in turn.calls if call.failed and not is_on_files(call.action)]
    if failed and len(failed) == len(turn.calls):
        return True
    return reply.claims_a_change and any(call.failed and call.action.changes_something for call in turn.calls)


def _unknown_tool(calls: list[Call]) -> str:
    unknown = (call.action for call in calls if call.effect is Effect.UNKNOWN)
    return next((shorten(action.object + action.place, 60) for action in unknown if not action.verb), "")


def _source(calls: list[Call]) -> str:
    """Where the agent mostly looked: "calendar", or with no namespace, "orders"."""
    places: Counter[str] = Counter()
    for action in (call.action for call in calls if call.effect is Effect.READS):
        thing = action.object.removesuffix(" details").removesuffix(" info").removesuffix(" information")
        if place := action.area or plural(thing):
            places[place] += 1
    if CODE in places and FILES in places:
        return CODE
    return places.most_common(1)[0][0] if places else ""
