"""The calls of one turn that changed something, as pieces of work."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.calls import Call
from agents.effects import Action, Effect
from agents.effects.verbs import EFFECTS
from agents.english import (
    PREPOSITIONS,
    as_a_place,
    capitalised,
    gerund,
    is_countable,
    is_plural,
    listed,
    one,
    past,
    plural,
    words,
)
from agents.summary.details import details_of, facts_in
from agents.summary.prose import stems_in

# Verbs such as "send" and "update" fit any work, so only the object shows that it was mentioned.
GENERAL_VERBS = stems_in("add change create delete issue make post put remove save send set update write")
_LIGHT_VERBS = words("give issue make place process")
_MOSTLY_NOUNS = words("alert charge file issue log order page place record release request store text")
_VERBS_BY_EFFECT = {
    effect: stems_in(" ".join(verb for verb in EFFECTS.keys() - _MOSTLY_NOUNS if EFFECTS[verb] is effect))
    for effect in Effect
}
# People seldom use a tool's own word for a thing.
_SAME_THINGS = [
    stems_in(names)
    for names in (
        "event meeting appointment calendar",
        "email mail message inbox",
        "task ticket card",
        "reservation booking",
        "customer client contact lead",
        "invoice bill",
        "order purchase",
        "document file note",
        "employee staff",
        "sms text",
    )
]
_NO_NOUNS = PREPOSITIONS | words("back down off")
_TAKES = {"reply": "reply to", "respond": "respond to", "comment": "comment on"}


@dataclass
class Change:
    """One kind of change, made one or more times."""

    action: Action
    calls: list[Call] = field(default_factory=list)
    passed_over: bool = False
    """A like change was named and this one was not: asked to reply, the agent also forwarded."""

    @property
    def subject(self) -> tuple[str, str]:
        return self.action.area, plural(self.action.object.partition(" ")[0])

    @property
    def topic(self) -> str:
        return capitalised(f"{gerund(self._verb)} {self._things}".strip() + self.action.place)

    @property
    def deed(self) -> str:
        """As in "deleted 4 events"."""
        thing, count = self.action.object, len(self._targets)
        whole, _, part = thing.partition(" ")
        ids = (
            {facts_in(call.arguments).get(f"{whole} id") for call in self.calls} if is_plural(part) else set()
        )
        if len(ids) > 1 and None not in ids:
            return f"{past(self._verb)} the {part} of {len(ids):,} {plural(whole)}"
        if not self._is_counted:
            times = {1: "", 2: " twice"}.get(count, f" {count:,} times")
            return f"{past(self._verb)} {thing}".strip() + times
        if count > 1:
            return f"{past(self._verb)} {count:,} {plural(thing)}"
        return f"{past(self._verb)} {one(thing)}"

    def deed_after(self, first: "Change") -> str:
        """Without naming the thing twice: "created a task and updated it"."""
        if self.action.object != first.action.object or not self._is_counted:
            return self.deed
        (target, *more), earlier = self._targets, first._targets
        # The id of a new thing is in the result of the call that made it.
        made = re.findall(r"[\w-]+", first.calls[0].answer[:500])
        if more:
            which = f"{len(more) + 1:,}"
        elif len(earlier) == 1 and target in (*earlier, *made):
            which = "it"
        else:
            which = "another" if self.action.effect is Effect.CREATES else "one"
        return f"{past(self._verb)} {which}"

    @property
    def stands_alone(self) -> bool:
        """An update is often a step towards an answer. Sending, making or deleting something is not."""
        return self.action.effect is not Effect.CHANGES and not self._has_no_object

    @property
    def _targets(self) -> set[str]:
        return set(map(_target, self.calls))

    @property
    def _is_counted(self) -> bool:
        thing = self.action.object
        return not self._has_no_object and is_countable(thing) and not is_plural(thing)

    @property
    def _verb(self) -> str:
        takes_one = self.action.object and not self._has_no_object
        return _TAKES.get(self.action.verb, self.action.verb) if takes_one else self.action.verb

    @property
    def _has_no_object(self) -> bool:
        return self.action.object.partition(" ")[0] in _NO_NOUNS or self.action.verb == "page"

    @property
    def _things(self) -> str:
        return self.action.object if self._has_no_object else plural(self.action.object)

    def mentions(self, said: set[str]) -> int:
        """How many of the words that mark this change out are among the stems `said`."""
        action = self.action
        marks = stems_in(f"{action.object} {action.area}") | (stems_in(action.verb) - GENERAL_VERBS)
        return len(marks.union(*(same for same in _SAME_THINGS if same & marks)) & said)

    def effect_is_mentioned(self, said: set[str]) -> bool:
        verbs = (_VERBS_BY_EFFECT[self.action.effect] & said) - stems_in(self.action.object)
        return bool(verbs or self.verb_is_mentioned(said)) and not self.passed_over

    def verb_is_mentioned(self, said: set[str]) -> bool:
        # "Issue a refund" and "make a transfer" keep their real verb in the object.
        verb, thing = self.action.verb, self.action.object
        spoken = f"{verb} {thing}" if verb in _LIGHT_VERBS and thing in EFFECTS else verb
        return not stems_in(spoken).isdisjoint(said)


def changes_in(done: Sequence[tuple[Call, Action]]) -> list[Change]:
    changes: dict[tuple[str, str, str], Change] = {}
    for call, action in done:
        change = changes.setdefault((action.verb, action.object, action.area), Change(action))
        if not change.calls or change.calls[-1] is not call:
            change.calls.append(call)
    return list(changes.values())


def pieces_of_work(changes: list[Change], said: set[str]) -> list[list[Change]]:
    """Changes to one kind of thing go together, unless one is of a sort that nobody spoke of."""
    pieces: dict[object, list[Change]] = {}
    named = {(change.subject, change.action.effect) for change in changes if change.verb_is_mentioned(said)}
    for change in changes:
        if change.action.effect is not Effect.CHANGES and (change.subject, change.action.effect) in named:
            change.passed_over = not change.verb_is_mentioned(said)
        together = change.effect_is_mentioned(said) or (
            # To move a meeting, an agent may delete it and make another.
            bool(_VERBS_BY_EFFECT[Effect.CHANGES] & said) and _is_replaced(change, changes[:20])
        )
        pieces.setdefault((change.subject, together or change.action.verb), []).append(change)
    return list(pieces.values())


def describe(piece: list[Change], *, names: Sequence[str] = (), told: str = "") -> str:
    """As in "Deleted 4 events in the calendar". `names` and `told` are for its details."""
    first = piece[0]
    deeds = _in_one_breath([first.deed, *(change.deed_after(first) for change in piece[1:])])
    place = f" in {as_a_place(first.action.area)}" if first.action.place else ""
    details = details_of(first.calls, names=names, told=told) if len(piece) == 1 else ""
    return capitalised(f"{deeds}{place}{details}")


def _in_one_breath(deeds: list[str]) -> str:
    """Words that all the deeds open with are said once: "updated order address and items"."""
    parts = [deed.split() for deed in deeds]
    shared = 0
    while all(len(part) > shared + 1 and part[shared] == parts[0][shared] for part in parts):
        shared += 1
    return listed([deeds[0], *(" ".join(part[shared:]) for part in parts[1:])])


def _is_replaced(change: Change, changes: list[Change]) -> bool:
    effects = {other.action.effect for other in changes if other.subject == change.subject}
    return effects == {Effect.CREATES, Effect.DELETES}


def _target(call: Call) -> str:
    """Two edits of one task are one task edited."""
    if call.effect not in (Effect.CHANGES, Effect.DELETES):
        return f"{call.number} {call.made.id} {call.made.arguments}"
    ids = [str(value) for key, value in call.arguments.items() if key == "id" or key.endswith(("_id", "Id"))]
    return " ".join(ids) or call.made.arguments
