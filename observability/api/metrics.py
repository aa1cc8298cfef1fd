"""Backlog, lag and failures for Prometheus. They are read from the database, so every server agrees."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import AuthenticationError, HttpError
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from agents.faults import DATABASE_FAULTS
from agents.models import Session
from agents.spans.waiting import due_bundles
from observability.alerts.sending import undelivered
from observability.api.auth import ManagerToken
from observability.api.errors import explain
from observability.judges.models import Judgement
from observability.scoring.backlog import backlog_of


@login_not_required
@csrf_exempt
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        if not (_has_metrics_token(request) or ManagerToken()(request)):
            raise AuthenticationError
        return HttpResponse(generate_latest(_Installation()), CONTENT_TYPE_PLAIN_0_0_4)
    except (HttpError, *DATABASE_FAULTS) as error:
        return explain(request, error)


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
                _lag_seconds(),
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


def _lag_seconds() -> float:
    """Neither the quiet period nor the rescoring of old sessions is lag."""
    new = Session.objects.filter(state=Session.State.WAITING, score=None)
    stored: datetime | None = new.aggregate(first=Min("received_at"))["first"]
    traced: datetime | None = due_bundles().aggregate(first=Min("arrived_at"))["first"]
    now, quiet = timezone.now(), timedelta(seconds=settings.QUIET_SECONDS)
    return (now - min(now, stored or now, traced + quiet if traced else now)).total_seconds()
