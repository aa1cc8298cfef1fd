from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from observability.accounts.activity import Topic, log_activity
from observability.alerts.addresses import addresses
from observability.alerts.models import Alert
from observability.alerts.sending import retry_now
from observability.dashboard.requests import paged, person


def alerts(request: HttpRequest) -> HttpResponse:
    page = paged(request, Alert.objects.prefetch_related("notifications").order_by("-pk"), 30)
    return render(
        request, "alerts.html", {"page": page, "addresses": [address.name for address in addresses()]}
    )


@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    retry_now()
    log_activity(person(request), "retried the failed alerts", Topic.ALERTS, link=reverse("alerts"))
    messages.success(request, "Trying again now.")
    return redirect("alerts")
