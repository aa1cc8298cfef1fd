from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from agents.english import listed
from agents.models import Session
from agents.safeguards.models import safeguards
from observability.dashboard.guards import admins_only
from observability.dashboard.pages.settings.forms import PrivacyForm
from observability.dashboard.requests import person, posted
from observability.dashboard.staleness import say_saved
from observability.privacy import retention
from observability.privacy.choosing import change_safeguards, start_backfill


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
        say_saved(request, form)
        return redirect("privacy")
    after = chosen.backfill_after
    counts = {
        "stored": Session.objects.count(),
        "not_backfilled": listed(sorted(chosen.kinds_in_force - set(chosen.backfilled))),
        "to_backfill": None if after is None else Session.objects.filter(pk__gt=after).count(),
        "removed": Session.objects.filter(expired_at__isnull=False).count(),
        "spared": retention.spared(days).count() if days else 0,
    }
    return render(request, "settings_privacy.html", context | counts)


@admins_only
@require_POST
def backfill(request: HttpRequest) -> HttpResponse:
    start_backfill(by=person(request))
    return redirect("privacy")
