from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from agents.models import Session
from agents.safeguards.models import safeguards
from observability.dashboard.guards import admins_only
from observability.dashboard.pages.settings.forms import PrivacyForm
from observability.dashboard.requests import person, posted
from observability.privacy import retention
from observability.privacy.choosing import change_safeguards


@admins_only
def privacy(request: HttpRequest) -> HttpResponse:
    chosen = safeguards()
    form, days = PrivacyForm(posted(request), chosen), chosen.days_in_force
    context = {"form": form, "days": days}
    if form.is_valid():
        wanted = form.changes.get("retention_days")
        # A slip of the finger must not cost a year of transcripts.
        if wanted and request.POST.get("sure") != str(wanted) and (count := retention.due(wanted).count()):
            return render(request, "settings_privacy.html", context | {"wanted": wanted, "at_stake": count})
        change_safeguards(form.changes, by=person(request))
        messages.success(request, "Saved.")
        return redirect("privacy")
    counts = {
        "removed": Session.objects.filter(expired_at__isnull=False).count(),
        "spared": retention.spared(days).count() if days else 0,
    }
    return render(request, "settings_privacy.html", context | counts)
