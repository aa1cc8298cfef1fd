"""The filters of the Sessions page."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import django_filters
from django import forms
from django.db.models import Exists, F, Func, OuterRef, Q, TextField, Value

from agents.models import Agent, CustomScore, Details, Session, SessionQuerySet
from agents.text import shorten
from directives.models import Directive, WorkKind
from observability.dashboard.filters import DayFilter, Filters, MineFilter, agent_filter
from observability.dashboard.forms import in_a_plausible_year
from observability.dashboard.periods import end_of, start_of
from observability.results.measures import ENDING_LABELS, score_names
from observability.results.selections import EARLIEST, LATEST, Selection
from observability.reviews.models import Review
from observability.reviews.queries import frozen_sessions, not_yet_reviewed, sessions_about
from observability.scoring import search

_SESSIONS_SCANNED_FOR_KEYS = 100
_MOST_KEYS = 50


_MOST_CHOICES = 200
_RECENT_SESSIONS = 900


class MetadataText(Func):
    """One key's value as text. Django's key lookups would take a key such as "2" for a place in a list."""

    template = "(%(expressions)s)"
    arg_joiner = " -> 'metadata' ->> "
    output_field = TextField()

    def __init__(self, key: str) -> None:
        super().__init__(F("details__record"), Value(key))

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        value = "IIF(type IN ('true', 'false'), type, CAST(value AS TEXT))"
        template = f"(SELECT {value} FROM json_each(%(expressions)s)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=", '$.metadata') WHERE key = ")


def with_metadata(sessions: SessionQuerySet, key: str, value: str) -> SessionQuerySet:
    """The sessions whose metadata has this top-level key and, if one is given, this value."""
    found = sessions.alias(said=MetadataText(key))
    return found.filter(said__iexact=value) if value else found.filter(said__isnull=False)


def recent_keys(sessions: SessionQuerySet) -> list[str]:
    recent = list(sessions.newest_first().values_list("pk", flat=True)[:_SESSIONS_SCANNED_FOR_KEYS])
    found = Details.objects.filter(pk__in=recent).values_list("record__metadata", flat=True)
    return sorted({key for metadata in found for key in metadata})[:_MOST_KEYS]


def _suggesting(name: str) -> forms.TextInput:
    return forms.TextInput({"list": f"recent-{name}"})


def _instant_filter(lookup: str) -> django_filters.IsoDateTimeFilter:
    return django_filters.IsoDateTimeFilter(
        "started_at", lookup, widget=forms.HiddenInput, validators=[in_a_plausible_year]
    )


class SessionFilters(Filters):
    """The filters of the Sessions page."""

    further = ("pushback", "kind", "directive", "model", "score", "score_min", "score_max", "key", "value")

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
    ending = django_filters.ChoiceFilter(
        method="_ending",
        label="Ending",
        empty_label="Any",
        choices=[*ENDING_LABELS.items(), ("unknown", "No telling")],
    )
    since = DayFilter("started_at", "gte", "From")
    until = DayFilter("started_at", "lt", "To")
    mine = MineFilter("agent")
    pushback = django_filters.ChoiceFilter(
        method="_pushback", label="Pushback", empty_label="Any", choices=[("yes", "Yes"), ("no", "No")]
    )
    kind = django_filters.ModelChoiceFilter(
        method="_kind", label="Kind of work", empty_label="Any", queryset=WorkKind.objects.all()
    )
    directive = django_filters.ModelChoiceFilter(
        method="_directive", label="Directive", empty_label="Any", queryset=Directive.objects.all()
    )
    model = django_filters.CharFilter(lookup_expr="iexact", label="Model", widget=_suggesting("models"))
    # `score` and `key` each also apply the fields that follow them.
    score = django_filters.CharFilter(method="_score", label="Score", widget=_suggesting("scores"))
    score_min = django_filters.NumberFilter(method="_as_they_are", label="At least")
    score_max = django_filters.NumberFilter(method="_as_they_are", label="At most")
    key = django_filters.CharFilter(method="_metadata", label="Metadata key", widget=_suggesting("keys"))
    value = django_filters.CharFilter(method="_as_they_are", label="Its value")
    # These come only from the links behind counts.
    archived = django_filters.ChoiceFilter(method="_at_work", choices=[("no", "")], widget=forms.HiddenInput)
    after = _instant_filter("gte")
    before = _instant_filter("lt")
    one_in = django_filters.NumberFilter(
        method="_sample", widget=forms.HiddenInput, min_value=1, max_value=2**32
    )
    review = django_filters.CharFilter(method="_in_review", widget=forms.HiddenInput)
    about = django_filters.CharFilter(method="_about", widget=forms.HiddenInput, strip=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.is_valid():
            for part, whole in {"score_min": "score", "score_max": "score", "value": "key"}.items():
                if self.form.cleaned_data[part] not in (None, "") and not self.form.cleaned_data.get(whole):
                    self.form.add_error(part, f"Fill in “{self.form[whole].label}” too.")

    def offer_choices(self) -> dict[str, list[str]]:
        """Fill the lists of kinds and directives, and return what to suggest for the text fields."""
        chosen = self.form.cleaned_data
        agents = [chosen["agent"]] if chosen.get("agent") else Agent.objects.all()
        for name, rows in (
            ("kind", WorkKind.objects),
            ("directive", Directive.objects.exclude(kind="target")),
        ):
            offered = rows.filter(agent__in=agents).select_related("agent").order_by("agent__name", "pk")
            groups: dict[str, dict[int, str]] = defaultdict(dict)
            for row in (*offered[:_MOST_CHOICES], *filter(None, [chosen.get(name)])):
                groups[row.agent.name][row.pk] = shorten(str(row), 60)
            grouped = [(agent, list(own.items())) for agent, own in groups.items()]
            self.form.fields[name].widget.choices = [("", "Any"), *grouped]
        sessions = Session.objects.filter(agent__in=agents)
        recent = dict(sessions.newest_first().values_list("pk", "model")[:_RECENT_SESSIONS])
        return {
            "models": sorted(set(recent.values()) - {""}),
            "scores": score_names(Session.objects.filter(pk__in=recent)),
            "keys": recent_keys(sessions),
        }

    @cached_property
    def completed_review(self) -> Review | None:
        pk = self.form["review"].data or ""
        return Review.objects.completed().filter(pk=int(pk[:18])).first() if pk.isdecimal() else None

    def tallied(self) -> tuple[Selection, str] | None:
        """The filters as a `Selection` and an `About` name, for tallies to count; None if they cannot."""
        if not self.is_valid():
            return None
        chosen = {name: value for name, value in self.form.cleaned_data.items() if value or value == 0}
        agents = Agent.objects.filter(Q(pk=agent.pk) if (agent := chosen.pop("agent", None)) else Q())
        agents = agents.filter(manager=self.viewer) if chosen.pop("mine", None) else agents
        agents = agents.filter(archived_at=None) if chosen.pop("archived", None) else agents
        since, until, review = (chosen.pop(name, None) for name in ("since", "until", "review"))
        selection = Selection(
            agents, chosen.pop("after", EARLIEST), chosen.pop("before", LATEST), bool(review)
        )
        selection = selection.between(
            start_of(since) if since else EARLIEST, end_of(until) if until else LATEST
        )
        if review not in (None, "open") or len(chosen) > 1 or chosen.get("show") == "failed":
            return None
        name, value = next(iter(chosen.items()), ("about", ""))
        abouts = {"about": value, "show": value, "ending": f"ending:{value}"}
        abouts["pushback"] = "pushback" if value == "yes" else "pushback:no"
        return (selection, abouts[name]) if name in abouts else None

    def _at_work(self, sessions: SessionQuerySet, *_: str) -> SessionQuerySet:
        return sessions.filter(agent__archived_at=None)

    def _sample(self, sessions: SessionQuerySet, _: str, one_in: int) -> SessionQuerySet:
        return sessions.sample(int(one_in))

    def _search(self, sessions: SessionQuerySet, _: str, words: str) -> SessionQuerySet:
        return search.mentioning(sessions, words)

    def _show(self, sessions: SessionQuerySet, _: str, which: str) -> SessionQuerySet:
        if which == "failed":
            return sessions.filter(state=Session.State.FAILED)
        return sessions_about(sessions, which)

    def _in_review(self, sessions: SessionQuerySet, _: str, which: str) -> SessionQuerySet:
        if review := self.completed_review:
            return frozen_sessions(sessions, review, self.form["about"].data or "")
        return not_yet_reviewed(sessions) if which == "open" else sessions.none()

    def _about(self, sessions: SessionQuerySet, _: str, about: str) -> SessionQuerySet:
        return sessions if self.completed_review else sessions_about(sessions, about)

    def _ending(self, sessions: SessionQuerySet, _: str, ending: str) -> SessionQuerySet:
        return sessions_about(sessions, f"ending:{ending}")

    def _pushback(self, sessions: SessionQuerySet, _: str, answer: str) -> SessionQuerySet:
        return sessions.filter(score__pushback=answer == "yes")

    def _kind(self, sessions: SessionQuerySet, _: str, kind: WorkKind) -> SessionQuerySet:
        return sessions_about(sessions, f"work:{kind.pk}")

    def _directive(self, sessions: SessionQuerySet, _: str, directive: Directive) -> SessionQuerySet:
        is_rule = directive.kind == Directive.Kind.AVOID
        return sessions_about(sessions, f"applied:{directive.pk}" if is_rule else directive.about)

    def _score(self, sessions: SessionQuerySet, _: str, name: str) -> SessionQuerySet:
        ends = {
            "value__gte": self.form.cleaned_data.get("score_min"),
            "value__lte": self.form.cleaned_data.get("score_max"),
        }
        scores = CustomScore.objects.filter(
            name=name.lower(), **{key: end for key, end in ends.items() if end is not None}
        )
        return sessions.filter(Exists(scores.filter(session=OuterRef("pk"))))

    def _metadata(self, sessions: SessionQuerySet, _: str, key: str) -> SessionQuerySet:
        return with_metadata(sessions, key, self.form.cleaned_data.get("value", ""))

    def _as_they_are(self, sessions: SessionQuerySet, *_: object) -> SessionQuerySet:
        return sessions
