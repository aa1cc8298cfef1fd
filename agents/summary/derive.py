"""From turns to outcomes: what was changed, or failing that, what was answered."""

from collections.abc import Sequence

from agents.summary.answers import answer_in
from agents.summary.keystrokes import with_commands_as_calls
from agents.summary.outcome import Outcome
from agents.summary.requests import Request, states_a_wish
from agents.summary.turns import turns_in
from agents.summary.work import work_in
from agents.transcript import Message

MAX_OPEN_REQUESTS = 8


def derive_outcomes(messages: Sequence[Message]) -> list[Outcome]:
    """One outcome for each piece of work, in the order of the conversation."""
    messages = [with_commands_as_calls(message) for message in messages]
    turns = turns_in(messages)
    has_tools = any(turn.calls for turn in turns)
    outcomes: list[Outcome] = []
    # Work often starts some turns after it was asked for, once the details are settled.
    requests: list[Request] = []
    settled = True
    for turn in turns:
        if turn.request and (settled or states_a_wish(turn.request)):
            requests = [turn.request] if settled else [*requests[: MAX_OPEN_REQUESTS - 1], turn.request]
            settled = False
        found = work_in(turn, requests, messages)
        settled = settled or bool(found)
        if all(outcome.aside for outcome in found):
            answer = answer_in(turn, requests[-1] if requests else [], has_tools=has_tools)
            settled = settled or bool(answer)
            found += [answer] if answer else []
        outcomes += found
    return outcomes
