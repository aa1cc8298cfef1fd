from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Router

from agents.models import Agent, Session
from observability.scoring.backlog import backlog_of

router = Router(tags=["Health"])


@router.get("/status")
def status(request: HttpRequest) -> dict[str, int]:
    """`pending` is 0 only when everything acknowledged has been scored."""
    backlog = backlog_of()
    sessions = Session.objects.of_fleet().count()
    return {"sessions": sessions, "pending": backlog.pending, "failed": backlog.failed}


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Agent.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "the database is unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
