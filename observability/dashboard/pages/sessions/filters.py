from functools import cached_property

import django_filters
from django import forms

from agents.models import Session, SessionQuerySet
from observability.dashboard.filters import DayFilter, Filters, MineFilter, agent_filter
from observability.dashboard.forms import in_a_plausible_year
from observability.reviews.evidence import frozen_sessions, not_yet_reviewed, sessions_about
from observability.reviews.models import Review
from observability.scoring import search


def _instant_filter(lookup: str) -> django_filters.IsoDateTimeFilter:
    return django_filters.IsoDateTimeFilter(
        "started_at", lookup, widget=forms.HiddenInput, validators=[in_a_plausible_year]
    )


class SessionFilters(Filters):
    q = django_filters.CharFilter(method="_search", label="Search", widget=forms.SearchInput)
    agent = agent_filter("agent")
    show = django_filters.ChoiceFilter(
        method="_show",
        label="Show",
        empty_label="All sessions",
        choices=[
            ("unmatched", "With unmatched work"),
            ("unsure", "With work to confirm"),
            ("flagged", "Flagged"),
            ("failed", "Not scored"),
        ],
    )
    since = DayFilter("started_at", "gte", "From")
    until = DayFilter("started_at", "lt", "To")
    mine = MineFilter("agent")
    # These come only from the links behind counts.
    archived = django_filters.ChoiceFilter(method="_at_work", choices=[("no", "")], widget=forms.HiddenInput)
    after = _instant_filter("gte")
    before = _instant_filter("lt")
    review = django_filters.CharFilter(method="_in_review", widget=forms.HiddenInput)
    about = django_filters.CharFilter(method="_about", widget=forms.HiddenInput, strip=False)

    @cached_property
    def completed_review(self) -> Review | None:
        pk = self.form["review"].data or ""
        return Review.objects.completed().filter(pk=int(pk[:18])).first() if pk.isdecimal() else None

    def _at_work(self, sessions: SessionQuerySet, *_: str) -> SessionQuerySet:
        return sessions.filter(agent__archived_at=None)

    def _search(self, sessions: SessionQuerySet, _: str, words: str) -> SessionQuerySet:
        return search.mentioning(sessions, words)

    def _show(self, sessions: SessionQuerySet, _: str, which: str) -> SessionQuerySet:
        if which == "failed":
            return sessions.filter(state=Session.State.FAILED)
        return search.flagged(sessions, True) if which == "flagged" else sessions_about(sessions, which)

    def _in_review(self, sessions: SessionQuerySet, _: str, which: str) -> SessionQuerySet:
        if review := self.completed_review:
            return frozen_sessions(sessions, review, self.form["about"].data or "")
        return not_yet_reviewed(sessions) if which == "open" else sessions.none()

    def _about(self, sessions: SessionQuerySet, _: str, about: str) -> SessionQuerySet:
        return sessions if self.completed_review else sessions_about(sessions, about)
