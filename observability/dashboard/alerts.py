"""The alerts that were raised, and how their delivery went."""

from django.contrib import messages
from django.db.models import Count, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from observability.alerts.actions import retry_now
from observability.alerts.models import Alert, Notification
from observability.alerts.notifications import addresses
from observability.dashboard.shortcuts import paged, person
from observability.scoring.models import Flag

LATER_FLAGS_SHOWN = 10


def alerts(request: HttpRequest) -> HttpResponse:
    newest = Flag.objects.select_related("session").order_by("-pk")[:LATER_FLAGS_SHOWN]
    listed = Alert.objects.select_related("flag").annotate(later=Count("later_flags")).order_by("-pk")
    related = ("notifications", Prefetch("later_flags", newest, to_attr="newest"))
    context = {
        "page": paged(request, listed.prefetch_related(*related), 30),
        "addresses": [address.name for address in addresses()],
        "is_sending": Notification.objects.filter(sent_at=None, error="").exists(),
    }
    return render(request, "alerts/alerts.html", context)


@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    retry_now(by=person(request))
    messages.success(request, "Trying again now.")
    return redirect("alerts")


urlpatterns = [
    path("alerts/", alerts, name="alerts"),
    path("alerts/retry/", retry, name="retry-alerts"),
]
