"""Status, health and Prometheus metrics. They are read from the database, so every server agrees."""

from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from ninja import Router
from ninja.errors import AuthenticationError, HttpError
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from agents.database import DATABASE_FAULTS
from agents.models import Agent, Session
from observability.alerts.notifications import undelivered
from observability.api.auth import ManagerToken
from observability.api.errors import error_response
from observability.judges.models import Judgement
from observability.scoring.backlog import backlog_of, lag_seconds

router = Router(tags=["Health"])


@router.get("/status")
def status(request: HttpRequest) -> dict[str, int]:
    """Counts `sessions`, `failed` and `pending`, which is 0 only when all that was acknowledged is scored."""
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


@login_not_required
@csrf_exempt
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        if not (_has_metrics_token(request) or ManagerToken()(request)):
            raise AuthenticationError
        return HttpResponse(generate_latest(_Installation()), CONTENT_TYPE_PLAIN_0_0_4)
    except (HttpError, *DATABASE_FAULTS) as error:
        return error_response(request, error)


def _has_metrics_token(request: HttpRequest) -> bool:
    sent = request.headers.get("Authorization", "")
    return bool(settings.METRICS_TOKEN) and constant_time_compare(sent, f"Bearer {settings.METRICS_TOKEN}")


class _Installation(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        backlog, judgements = backlog_of(), Judgement.objects
        figures = {
            "sessions": (Session.objects.of_fleet().count(), "Sessions stored."),
            "sessions_pending": (backlog.pending, "Sessions acknowledged and not yet scored."),
            "sessions_failed": (backlog.failed, "Sessions that could not be scored."),
            "scoring_lag_seconds": (
                lag_seconds(),
                "How long the oldest new session has waited for a worker.",
            ),
            "embedding_model_missing": (
                backlog.by_words_alone,
                "1 while some work is matched by words alone.",
            ),
            "judgements_pending": (
                judgements.filter(state__in=Judgement.UNFINISHED).count(),
                "Judgements not yet made.",
            ),
            "judgements_failed": (
                judgements.filter(state=Judgement.State.NOT_SCORED).count(),
                "Judgements that could not be had.",
            ),
            "alerts_undelivered": (undelivered().count(), "Alerts whose delivery has failed so far."),
        }
        for name, (figure, meaning) in figures.items():
            yield GaugeMetricFamily(f"onmission_{name}", meaning, value=figure)
