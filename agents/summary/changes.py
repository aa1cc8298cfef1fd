"""The calls of one turn that changed something, as pieces of work."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.calls import Call
from agents.effects import Action, Effect
from agents.effects.verbs import EFFECTS
from agents.english import PREPOSITIONS, capitalised, gerund, is_countable, is_plural, listed, one, past, plural
from agents.summary.details import details_of
from agents.summary.prose import stems_in

# Verbs such as "send" and "update" fit any work, so only the object shows that it was mentioned.
_GENERAL_VERBS = stems_in("add change create delete issue make post put remove save send set update write")
_VERBS_BY_EFFECT = {
    effect: stems_in(" ".join(verb for verb in EFFECTS if EFFECTS[verb] is effect)) for effect in Effect
}


@dataclass
class Change:
    """One kind of change, made one or more times."""

    action: Action
    calls: list[Call] = field(default_factory=list)

    @property
    def subject(self) -> tuple[str, str]:
        return self.action.area, plural(self.action.object.partition(" ")[0])

    @property
    def topic(self) -> str:
        return capitalised(f"{gerund(self.action.verb)} {self._things}".strip() + self.action.place)

    @property
    def deed(self) -> str:
        """ "deleted 4 events"."""
        thing, count = self.action.object, len({_target(call) for call in self.calls})
        if self._has_no_object or not is_countable(thing) or is_plural(thing):
            return f"{past(self.action.verb)} {thing}".strip() + (f" {count:,} times" if count > 1 else "")
        if count > 1:
            return f"{past(self.action.verb)} {count:,} {plural(thing)}"
        # The bare noun keeps "email" in the text for a matcher that knows no plurals.
        return f"{past(self.action.verb)} {one(thing)}"

    @property
    def _has_no_object(self) -> bool:
        return self.action.object.partition(" ")[0] in PREPOSITIONS or self.action.verb == "page"

    @property
    def _things(self) -> str:
        return self.action.object if self._has_no_object else plural(self.action.object)

    def mentions(self, said: set[str]) -> int:
        """How many of the words that mark this change out are among the stems `said`."""
        action = self.action
        marks = stems_in(f"{action.object} {action.area}") | (stems_in(action.verb) - _GENERAL_VERBS)
        return len(marks & said)

    def effect_is_mentioned(self, said: set[str]) -> bool:
        return bool(_VERBS_BY_EFFECT[self.action.effect] & (said - stems_in(self.action.object)))


def changes_in(done: Sequence[tuple[Call, Action]]) -> list[Change]:
    changes: dict[tuple[str, str, str], Change] = {}
    for call, action in done:
        changes.setdefault((action.verb, action.object, action.area), Change(action)).calls.append(call)
    return list(changes.values())


def pieces_of_work(changes: list[Change], said: set[str]) -> list[list[Change]]:
    """Changes to one kind of thing go together, unless one is of a sort that nobody spoke of."""
    pieces: dict[object, list[Change]] = {}
    for change in changes:
        together = change.effect_is_mentioned(said) or (
            # To move a meeting, an agent may delete it and make another.
            bool(_VERBS_BY_EFFECT[Effect.CHANGES] & said) and _is_replaced(change, changes[:20])
        )
        pieces.setdefault((change.subject, together or change.action.effect), []).append(change)
    return list(pieces.values())


def describe(piece: list[Change]) -> str:
    """ "Deleted 4 events in calendar"."""
    first = piece[0]
    deeds = listed([change.deed for change in piece])
    details = details_of(first.calls) if len(piece) == 1 else ""
    area = first.action.area
    # "3 emails" alone would not share a word with a directive about "email".
    place = first.action.place or (f" by {area}" if area and first.action.effect is Effect.SENDS else f" in {area}")
    if not area or area in deeds.split():
        place = ""
    return capitalised(f"{deeds}{place}{details}")


def _is_replaced(change: Change, changes: list[Change]) -> bool:
    effects = {other.action.effect for other in changes if other.subject == change.subject}
    return change.action.effect in effects and effects == {Effect.CREATES, Effect.DELETES}


def _target(call: Call) -> str:
    """Two edits of one task are one task edited."""
    ids = [str(value) for key, value in call.arguments.items() if key == "id" or key.endswith(("_id", "Id"))]
    if call.effect in (Effect.CHANGES, Effect.DELETES):
        return " ".join(ids) or call.made.arguments
    return f"{call.number} {call.made.id} {call.made.arguments[:200]}"
