import pytest
from django.db import OperationalError, connection

from agents.models import Session
from observability import retries
from observability.interrogations.models import ReplayQuestion
from tests.support.interrogating import answer_all, put
from tests.support.runs import import_logs, run_log

pytestmark = pytest.mark.django_db


def test_an_answer_that_is_paid_for_outlasts_a_busy_database(manager, model_server, monkeypatch):
    faults = [OperationalError("database is locked")]

    def locked_once(execute, sql, *rest):
        if faults and sql.startswith('UPDATE "interrogations_memory"'):
            raise faults.pop()
        return execute(sql, *rest)

    monkeypatch.setattr(retries, "_SECONDS_BETWEEN_TRIES", 0)
    model_server.answer = "I was told to."
    import_logs(run_log(1))
    put(manager, f"/sessions/{Session.objects.get().pk}/questions/")
    with connection.execute_wrapper(locked_once):
        answer_all()
    question = ReplayQuestion.objects.get()
    assert (faults, question.state, len(model_server.asked)) == ([], "answered", 1)
    assert question.interrogation.memory.since[-1]["content"] == "I was told to."
