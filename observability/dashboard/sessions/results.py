"""How a session ended: correcting it, and adding up a list of sessions."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from agents.models import Session
from observability.dashboard.errors import RefusedError, cleaned
from observability.dashboard.forms import StaleGuard, say_saved
from observability.dashboard.sessions.filters import SessionFilters
from observability.dashboard.shortcuts import back, person
from observability.results.measures import ENDING_LABELS, ScoreMean, score_means
from observability.results.tallies import SESSIONS, TOTALS
from observability.results.totals import Totals, add_up
from observability.reviews.queries import tally_about
from observability.scoring.actions import correct_result
from observability.scoring.queries import corrections_of

# The most sessions to add up one by one, where no stored totals fit a list.
MOST_ADDED_UP = 2000
_ANSWERS = {"": None, "yes": True, "no": False}


class CorrectionForm(StaleGuard, forms.Form):
    """A manager's correction of how a session ended, and of whether the user pushed back."""

    ending = forms.ChoiceField(choices=[("", "As it was read"), *ENDING_LABELS.items()], required=False)
    pushback = forms.ChoiceField(
        choices=[("", "As it was read"), ("yes", "Yes"), ("no", "No")], required=False
    )
    steps = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, sent: Any, session: Session) -> None:
        stored = corrections_of([session.pk]).get(session.pk)
        pushback = next(word for word, answer in _ANSWERS.items() if answer is (stored and stored.pushback))
        super().__init__(sent, initial={"ending": stored.ending if stored else "", "pushback": pushback})
        self.fields["steps"].initial, self.author = session.message_count, stored.author if stored else ""


@require_POST
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    session = get_object_or_404(Session.objects.of_fleet(), pk=pk)
    if request.POST.get("steps") not in (None, str(session.message_count)):
        raise RefusedError(
            "This session has gone on since the page was opened. Read its end, and choose again."
        )
    sent = cleaned(form := CorrectionForm(request.POST, session))
    correct_result(session, ending=sent["ending"], pushback=_ANSWERS[sent["pushback"]], by=person(request))
    say_saved(request, form)
    return redirect(back(request, session.get_absolute_url()))


@dataclass(frozen=True)
class ListFigures:
    """The totals above a list of sessions, recomputed from that list to match the figure that links to it."""

    totals: Totals
    score: ScoreMean | None
    share: float | None = None
    """For a list by ending or pushback, its share of the like sessions for which that is known."""
    out_of: int = 0
    of_newest: int | None = None
    """Set where the totals cover only this many of the list's newest sessions."""


def _totals_of(filters: SessionFilters) -> Totals:
    if (tallied := filters.tallied()) and not tallied[1]:
        return Totals.among(tallied[0].total(SESSIONS, *TOTALS))
    return add_up(filters.rows)


def figures_of(filters: SessionFilters, keys: Any) -> ListFigures | None:
    """The totals above a list, or None unless it is narrowed to a time, a 1:1 or a result.

    `keys` are the `pk`s of its sessions, newest first.
    """
    chosen = filters.form.cleaned_data if filters.is_valid() else {}
    if not any(chosen.get(name) for name in ("since", "after", "review", "ending", "pushback", "score")):
        return None
    tallied, newest = filters.tallied(), None
    if tallied and tallied[1] and tally_about(tallied[1]) and (listed := len(keys)) > MOST_ADDED_UP:
        newest = MOST_ADDED_UP
        totals = add_up(Session.objects.filter(pk__in=list(keys[0:newest])))
    else:
        totals = _totals_of(filters)
        listed = totals.sessions
    score = next(iter(score_means(filters.rows, chosen["score"].lower())), None) if chosen["score"] else None
    name = "ending" if chosen["ending"] in ENDING_LABELS else "pushback" if chosen["pushback"] else ""
    if not name:
        return ListFigures(totals, score, of_newest=newest)
    others = {key: value for key, value in filters.form.data.items() if key != name}
    whole = _totals_of(SessionFilters(others, filters.queryset, request=filters.request))
    out_of = whole.ended if name == "ending" else whole.fraction("pushback")[1]
    return ListFigures(totals, score, listed / out_of if out_of else None, out_of, newest)
