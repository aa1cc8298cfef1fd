from datetime import timedelta

import time_machine
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from agents.models import Session
from tests.support.api import Api
from tests.support.cast import assign, scored, session, store


def figures(api):
    families = text_string_to_metric_families(api.client.get("/metrics").content.decode())
    return {family.name.removeprefix("onmission_"): family.samples[0].value for family in families}


def test_backlog_lag_and_failures_are_told(api):
    scored(session(0), session(1))
    assert {name: figure for name, figure in figures(api).items() if figure} == {"sessions": 2}
    with time_machine.travel(timezone.now(), tick=False) as clock:
        store(session(2), session(3))
        Session.objects.filter(pk=Session.objects.in_order().last().pk).update(state=Session.State.FAILED)
        clock.shift(timedelta(seconds=90))
        told = figures(api)
    assert (told["sessions_pending"], told["sessions_failed"], told["scoring_lag_seconds"]) == (1, 1, 90)


def test_scoring_old_sessions_again_is_backlog_but_no_lag(api):
    scored(session(0))
    assign()
    told = figures(api)
    assert (told["sessions_pending"], told["scoring_lag_seconds"]) == (1, 0)


def test_the_metrics_token_opens_the_metrics_and_nothing_else(db, settings, agent_api):
    assert Api("").client.get("/metrics").status_code == 401
    settings.METRICS_TOKEN = "for-prometheus"
    assert figures(Api("for-prometheus"))["sessions"] == 0
    assert Api("for-prometheus").client.get("/api/v1/sessions").status_code == 401
    assert Api("for-another").client.get("/metrics").status_code == 401
    assert agent_api.client.get("/metrics").status_code == 403
