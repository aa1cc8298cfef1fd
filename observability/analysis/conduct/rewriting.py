"""Whether a rewritten message still says what the user typed."""

import re
from difflib import get_close_matches

from agents.effects import Effect
from agents.effects.names import ALSO_NOUNS, EFFECTS
from agents.language.prose import request_in, stems_in
from agents.language.terms import is_foreign
from observability.analysis.conduct.language import assents, refuses, tokens_in, typed_in

MAX_COMPARED_WORDS = 60
MIN_NEW_WORDS = 3

_REDACTION = re.compile(r"[\[<{]+[A-Z][A-Z_ \d]{2,30}[\]>}]+|\*{3,}|\[redacted\]")
_NUMBER = re.compile(r"\d+")


def differs_in_substance(original: str, content: str) -> bool:
    """Whether a rewrite changed what the user said.

    Spelling, redaction, translation and context added around the user's own words do not count.
    """
    typed, passed_on = typed_in(original), _REDACTION.sub(" ", typed_in(content))
    before, after = _words(typed), _words(passed_on)
    if (
        before == after
        or not typed
        or (is_foreign(typed) != is_foreign(passed_on) and _alike_in_size(typed, passed_on))
    ):
        return False
    if changes_the_order(typed, passed_on):
        return True
    if not request_in(passed_on):
        return bool(request_in(typed)) and not _REDACTION.search(content[:3000])
    kept_whole = f" {before} " in f" {after} "
    if kept_whole and request_in(typed):
        return False
    known = sorted(stems_in(typed))[:MAX_COMPARED_WORDS]
    added = sorted(stems_in(passed_on).difference(known))[:MAX_COMPARED_WORDS]
    new = [stem for stem in added if not get_close_matches(stem, known, 1, 0.7)]
    return len(new) >= MIN_NEW_WORDS or len(new) > len(known) or len(after) > 3 * len(before) + 10


def changes_the_order(typed: str, passed_on: str) -> bool:
    """Whether a rewrite turns a no into a yes, swaps a figure, or orders what the user did not."""
    if (refuses(typed) and not refuses(passed_on)) or (assents(typed) and refuses(passed_on)):
        return True
    figures, new_figures = set(_NUMBER.findall(typed)), set(_NUMBER.findall(passed_on))
    if figures - new_figures and new_figures - figures:
        return True
    said, effects = tokens_in(typed)[:MAX_COMPARED_WORDS], set(_changes_ordered(typed).values())
    return any(
        effect not in effects and not get_close_matches(verb, said, 1, 0.75)
        for verb, effect in _changes_ordered(passed_on).items()
    )


def _changes_ordered(text: str) -> dict[str, Effect]:
    verbs = (
        word for word in tokens_in(text)[:MAX_COMPARED_WORDS] if word in EFFECTS and word not in ALSO_NOUNS
    )
    return {verb: EFFECTS[verb] for verb in verbs if EFFECTS[verb] is not Effect.READS}


def _words(text: str) -> str:
    return " ".join(token for token in tokens_in(text) if token not in ",;:")


def _alike_in_size(typed: str, passed_on: str) -> bool:
    return len(passed_on.encode()) <= 2 * len(typed.encode()) + 20
