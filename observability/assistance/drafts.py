"""A model's drafts that wait for a manager's approval."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import F

from directives.models import Directive
from directives.rules.plain_words import Sentence, in_words
from directives.targets import SHARES
from directives.terms import Terms
from observability.results.measures import label_of
from observability.scoring.models import ModelDraft
from observability.scoring.rules import forms_of


class OpenDraft(NamedTuple):
    """A model's draft that waits for a manager's approval."""

    draft: ModelDraft
    terms: Terms
    """Its directive's terms, if it were accepted."""

    @property
    def sentence(self) -> Sentence:
        if target := self.terms.target:
            amount = f"{target.threshold * 100:g}%" if target.measure in SHARES else f"{target.threshold:g}"
            side = "at least" if target.at_most is None else "at most"
            return [(f"{label_of(target.measure)} {side} ", False), (amount, True)]
        return in_words(self.terms.rule) if self.terms.rule else []


def open_drafts(directives: Iterable[Directive]) -> list[OpenDraft]:
    """The drafts awaiting approval, less those for an earlier wording or a rule that has got a form since."""
    own = ModelDraft.objects.filter(
        directive__in=list(directives),
        directive__state=Directive.State.ACTIVE,
        directive__meant_as_work=False,
        command=F("directive__command"),
        declined=False,
    )
    drafts = [one for one in own.select_related("directive__agent").order_by("pk") if one.changes]
    forms = forms_of([one.directive for one in drafts])
    found = (
        OpenDraft(one, one.directive.terms.changed(one.changes or {}))
        for one in drafts
        if one.directive.kind != Directive.Kind.TARGET and not forms.get(one.directive_id)
    )
    return [one for one in found if one.terms != one.draft.directive.terms]
