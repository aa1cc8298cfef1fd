"""One page of the list of sessions."""

from django.core.paginator import Page
from django.db.models import Prefetch
from django.http import HttpRequest

from agents.models import Session, SessionQuerySet
from observability.dashboard.requests import paged
from observability.scoring.models import Flag, Work


def page_of_sessions(request: HttpRequest, listed: SessionQuerySet) -> Page[Session]:
    flags = Prefetch("flags", Flag.objects.upheld().order_by("kind"))
    work = Prefetch("work", Work.objects.order_by("pk")[:3], to_attr="first_work")
    # Keys first, so that no row is read only to be sorted or skipped.
    keys = listed.values_list("pk", flat=True)
    # A search is made once, and not again to be counted.
    page = paged(request, list(keys) if request.GET.get("q") else keys, 50)
    rows = Session.objects.filter(pk__in=list(page)).newest_first()
    page.object_list = list(rows.select_related("agent", "score").prefetch_related(work, flags))
    return page
