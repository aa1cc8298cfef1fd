"""The name of a thing that a call gives only by its id, from the look-up in which the agent found it."""

import re
from collections.abc import Sequence
from typing import Any

from agents.calls import Call
from agents.effects import Effect
from agents.readers.values import list_in, objects_in
from agents.summary.details import facts_in, title_in
from agents.summary.prose import stems_in
from agents.text import value_in

MAX_LOOK_UPS = 10
MAX_ANSWER_LENGTH = 50_000

_FLAT_RECORD = re.compile(r"\{[^{}]*+\}")


def name_of_target(call: Call, calls: Sequence[Call]) -> str:
    """Nothing where none of `calls` returned a record of that kind of thing, with that id and a name."""
    thing, given = call.action.object, facts_in(call.arguments)
    keys = [*(f"{word} id" for word in thing.split()), "id"]
    if not (sought := next((given[key] for key in keys if key in given), "")):
        return ""
    # Orders and users may both be numbered from 1, and an order's record holds its user's id too.
    look_ups = [
        one
        for one in calls
        if one.number < call.number
        and one.effect is Effect.READS
        and stems_in(thing) & stems_in(one.action.object)
    ]
    for look_up in reversed(look_ups[-MAX_LOOK_UPS:]):
        for facts in map(facts_in, _records_with(sought, look_up.answer[:MAX_ANSWER_LENGTH])):
            if sought in map(facts.get, keys) and (name := title_in(facts, thing)):
                return name
    return ""


def _records_with(sought: str, answer: str) -> list[dict[str, Any]]:
    """Also one by one, since a long result is often cut short."""
    if sought not in answer:
        return []
    flat = [value_in(record) for record in _FLAT_RECORD.findall(answer) if sought in record]
    whole = value_in(answer)
    return objects_in([*flat, *list_in(whole), whole])
