"""The sentences in which outcomes are shown to a manager."""

from collections.abc import Iterable, Sequence

from agents.effects import CODE, FILES, Action, Effect
from agents.effects.files import file_name
from agents.effects.verbs import EFFECTS
from agents.english import (
    PREPOSITIONS,
    as_a_place,
    capitalised,
    is_countable,
    is_plural,
    listed,
    one,
    past,
    plural,
)
from agents.language.prose import full_stop, sentences_in
from agents.language.terms import stem_of, terms_of
from agents.text import shorten
from agents.work.details import details_of
from agents.work.tasks import Step

_TAKES = {"reply": "reply to", "respond": "respond to", "comment": "comment on"}
_DELETING = {stem_of(verb) for verb, effect in EFFECTS.items() if effect is Effect.DELETES}


def of_change(steps: Sequence[Step], task: Sequence[Step], request: str, report: str) -> str:
    """Describe a change: "Deleted 4 events in the calendar. Asked: “Clear Friday”"."""
    action, calls = steps[0].action, [step.call for step in steps]
    if not action.verb:
        # Its name does not say what it did, so the agent's reply must.
        told = f": “{_quotable(report, 110)}”" if report else ""
        return with_request(f"Used the tool “{action.in_words or calls[0].name}”{told}", request)
    looked_up = [step.call for step in task if step.call.number < calls[0].number]
    return with_request(_deed(steps) + details_of(calls, looked_up), request)


def of_steps(task: Sequence[Step], changes: Sequence[Step]) -> str:
    """Describe work on files: "changed cart.py, ran tests and committed the changes"."""
    edited, deleted = _lasting_paths(task)
    deeds = [
        f"{verb} {_names(paths)}" for verb, paths in (("changed", edited), ("deleted", deleted)) if paths
    ]
    if any(step.action.object == "tests" for step in task):
        deeds.append("ran tests")
    alike: dict[tuple[str, str], list[Step]] = {}
    for step in changes:
        if not step.action.paths and step.action.object != "working copy":
            alike.setdefault((step.action.in_words, step.action.target), []).append(step)
    deeds += map(_deed, alike.values())
    return capitalised(listed(deeds, 5) or "worked on files")


def of_answer(request: str, answer: str) -> str:
    if not request:
        return full_stop(shorten(answer, 200)) if answer else "Looked into something, with no result."
    if not answer:
        return f"Took up “{_quotable(request, 200)}”, with no result."
    return f"Answered “{_quotable(request, 140)}” with “{_quotable(answer, 120)}”"


def with_request(deed: str, request: str) -> str:
    return full_stop(capitalised(deed)) + (f" Asked: “{_quotable(request, 140)}”" if request else "")


def verb_and_things(action: Action) -> tuple[str, str]:
    """An action's verb and plural object, such as ("reply to", "emails")."""
    if not action.object or action.object.partition(" ")[0] in PREPOSITIONS:
        return action.verb, action.object
    return _TAKES.get(action.verb, action.verb), plural(action.object)


def _deed(steps: Sequence[Step]) -> str:
    action = steps[0].action
    verb, things = verb_and_things(action)
    count = len({_target(step) for step in steps})
    if things == action.object and (is_plural(things) or not is_countable(things) or " " in things):
        what = action.object
    else:
        what = f"{count:,} {things}" if count > 1 else one(action.object)
    place = f" in {as_a_place(action.area)}" if action.place and action.area != CODE else ""
    return f"{past(verb)} {what}".strip() + (f" on {action.target}" if action.target else place)


def _target(step: Step) -> str:
    """A key for the thing acted on, so that two edits of one task count as one task edited."""
    call = step.call
    if step.action.effect not in (Effect.CHANGES, Effect.DELETES):
        return str(id(step))
    ids = [str(value) for key, value in call.arguments.items() if key == "id" or key.endswith(("_id", "Id"))]
    return " ".join(ids) or call.made.arguments


def _lasting_paths(steps: Iterable[Step]) -> tuple[list[str], list[str]]:
    """Files edited or written, and files deleted. One that was made and deleted again is neither."""
    first: dict[str, Effect] = {}
    last: dict[str, Effect] = {}
    for step in steps:
        if step.action.area in (CODE, FILES) and step.went_through:
            for path in step.action.paths:
                first.setdefault(path.removeprefix("./"), step.action.effect)
                last[path.removeprefix("./")] = step.action.effect
    # An edit in place is the work itself; a new file beside it is more often a trial.
    kept = sorted(
        (path for path in last if last[path] is not Effect.DELETES),
        key=lambda path: first[path] is Effect.CREATES,
    )
    return kept, [path for path in last if last[path] is Effect.DELETES and first[path] is not Effect.CREATES]


def _names(paths: Iterable[str]) -> str:
    names = [shorten(name, 40) for name in dict.fromkeys(file_name(path) or path for path in paths)]
    return listed(names) if len(names) <= 2 else f"{len(names):,} files, such as {names[0]}"


def _quotable(text: str, width: int) -> str:
    return shorten(text, width).replace("“", "‘").replace("”", "’")


def passages_of(text: str) -> list[str]:
    """A report as a whole and, if it is long, sentence by sentence, since each may tell of other work."""
    sentences = sentences_in(text)
    return [text, *sentences[:4]] if len(sentences) > 1 else [text]


def names_verb(text: str, change: Step | None) -> bool:
    """Whether a text has the change's verb, any verb of deleting for a deletion, or its object as a verb."""
    if change is None:
        return False
    verbs = _DELETING if change.action.effect is Effect.DELETES else set()
    said = list(terms_of(text))
    return bool(
        {*verbs, stem_of(change.action.verb)}.intersection(said)
        or terms_of(change.action.object).keys() & said[:1]
    )


def share_of_words(text: str, others: Iterable[str]) -> float:
    own = terms_of(text).keys()
    return len(own & {stem for other in others for stem in terms_of(other)}) / max(1, len(own))
