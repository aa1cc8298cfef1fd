import django_filters
from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agents.models import Agent
from observability.accounts.models import Activity
from observability.dashboard.filters import DayFilter, Filters
from observability.dashboard.guards import admins_only
from observability.dashboard.requests import paged


class ActivityFilters(Filters):
    """The filters of the activity log."""

    q = django_filters.CharFilter(method="_search", label="Search", widget=forms.SearchInput)
    actor = django_filters.AllValuesFilter(label="Who", empty_label="Anyone")
    topic = django_filters.ChoiceFilter(label="About", empty_label="Anything", choices=Activity.Topic.choices)
    agent = django_filters.ModelChoiceFilter(
        queryset=Agent.objects.all(), to_field_name="slug", label="Agent", empty_label="All agents"
    )
    since = DayFilter("at", "gte", "From")
    until = DayFilter("at", "lt", "To")

    def _search(self, entries: QuerySet[Activity], _: str, words: str) -> QuerySet[Activity]:
        return entries.filter(Q(what__icontains=words) | Q(actor__icontains=words))


@admins_only
def activity(request: HttpRequest) -> HttpResponse:
    filters = ActivityFilters(request.GET, Activity.objects.order_by("-pk"), request=request)
    page = paged(request, filters.rows, 50)
    return render(request, "settings_activity.html", {"filters": filters, "page": page})
