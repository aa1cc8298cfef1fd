from datetime import timedelta

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from agents.models import Agent, Session
from observability.assistance.actions import ask_again, restore_flag, switch
from observability.assistance.estimates import estimates
from observability.assistance.models import Exchange
from observability.assistance.overruling import overruling
from observability.dashboard.pages.assistance.forms import SwitchForm
from observability.dashboard.requests import person, posted
from observability.dashboard.staleness import say_saved
from observability.judges.budget import budget_today
from observability.llm import provider_for
from observability.scoring.models import Assistance


def assistance(request: HttpRequest) -> HttpResponse:
    provider, current = provider_for(), Assistance.current()
    form = SwitchForm(posted(request), provider.problem)
    if form.is_valid():
        switch(**form.cleaned_data, by=person(request))
        say_saved(request, form)
        return redirect("assistance")
    calls = Exchange.objects.filter(created_at__gt=timezone.now() - timedelta(days=7))
    context = {
        "form": form,
        "assistance": current,
        "provider": provider,
        "estimates": None if current.on else estimates(provider.model),
        "budget": budget_today(),
        "calls": calls.count(),
        "faults": calls.exclude(fault="")
        .values_list("fault")
        .annotate(count=Count("pk"))
        .order_by("-count")[:5],
        "left_out": Agent.objects.exclude(exclusions=None),
        "overruling": overruling(),
    }
    return render(request, "assistance/assistance.html", context)


@require_POST
def again(request: HttpRequest) -> HttpResponse:
    ask_again(by=person(request))
    messages.success(request, "The model is being asked again.")
    return redirect("assistance")


@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    session = get_object_or_404(Session.objects.of_fleet(), pk=pk)
    restore_flag(session, request.POST.get("key", ""), by=person(request))
    messages.success(request, "The flag will be back in a moment.")
    return redirect(session)
