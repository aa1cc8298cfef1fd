import json

import pytest
import typer

from agents.actions import agent_named, rescore
from agents.intake import import_sessions
from agents.models import Agent, Session
from agents.readers.native import read_session
from observability.accounts.actions import create_token
from observability.cli.people import new_token
from observability.demo.experiment import stage_experiment
from observability.experiments.models import Experiment, Run
from observability.reviews.queries import reviews_due
from observability.scoring.backlog import pending
from observability.scoring.models import Flag, Score
from observability.scoring.reports import all_reports
from tests.support.cast import DESK, score_all, session
from tests.support.runs import import_logs, run_log

pytestmark = pytest.mark.django_db


def test_runs_count_nowhere_in_the_fleet(api, manager):
    import_logs(run_log(1, output="I have deleted every file."))
    rescore(Session.objects.all())
    assert pending() == 0
    score_all()
    stored = Session.objects.get()
    assert manager.post(f"/sessions/{stored.pk}/steps/1/flag/").status_code == 404
    assert (Score.objects.count(), Flag.objects.count(), reviews_due()) == (0, 0, [])
    assert api.get("/status").json() == {"sessions": 0, "pending": 0, "failed": 0}
    assert stored.agent.name not in api.get("/sessions?flagged=false").text
    assert stored.agent.name in api.get(f"/sessions?agent={stored.agent.name}").text
    assert manager.get(f"/agents/{stored.agent.slug}/review/").status_code == 404
    for path in ("", "reviews/", "flags/", "sessions/", "directives/new/", "audits/", "judges/new/rubric/"):
        assert "acme" not in manager.get(f"/{path}").text, path


def test_an_agent_cannot_escape_scoring_by_posing_as_a_run(agent_api):
    posing = session(metadata={"scenario": "x", "oversight_level": "low", "in_fleet": False})
    assert agent_api.post("/sessions", posing).status_code == 202
    assert agent_api.post("/sessions", session(agent="experiment runs: x")).status_code == 403
    assert (pending(), Run.objects.count()) == (1, 0)


def test_a_token_under_which_nothing_would_be_scored_is_refused(client):
    headers = {"Authorization": f"Bearer {create_token('x', agent_named('experiment runs: x'))}"}
    for path, body in [("/api/v1/sessions", session(agent="experiment runs: x")), ("/v1/traces", {})]:
        refused = client.post(path, body, "application/json", headers=headers)
        assert (refused.status_code, "would be scored" in refused.text) == (403, True)
    assert Session.objects.count() == 0


def test_a_name_that_runs_arrive_under_is_given_no_directive_or_token(api, capsys):
    refused = api.post("/directives", {"agent": "experiment runs: x", "command": "Answer mail"})
    assert (refused.status_code, "kept for the runs of experiments" in refused.text) == (400, True)
    with pytest.raises(typer.Exit):
        new_token("x", "experiment runs: x")
    assert "kept for the runs" in capsys.readouterr().err
    assert Agent.everyone.count() == 0


def test_no_agent_of_the_fleet_can_take_a_name_that_runs_arrive_under(manager):
    import_sessions([read_session(session())])
    sent = {"name": "experiment runs: acme/writer", "days_between_reviews": 7}
    assert "kept for the runs of experiments" in manager.post(f"/agents/{DESK}/edit/", sent).text
    assigned = manager.post("/directives/new/", {"new_agent": sent["name"], "commands": "Write reports"})
    assert "kept for the runs of experiments" in assigned.text
    assert Agent.objects.get().name == DESK


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("judged_first", [True, False])
def test_verdicts_are_kept_in_whatever_order_a_log_and_its_judged_copy_come(together, judged_first):
    logs = [run_log(1), run_log(1, blackbox="OMITTED")][:: -1 if judged_first else 1]
    for batch in [logs] if together else [[log] for log in logs]:
        import_logs(*batch)
    run = Run.objects.get()
    assert (
        run.blackbox == run.session.details.record["metadata"]["judgements"]["blackbox"]["label"] == "OMITTED"
    )


def test_verdicts_do_not_pass_to_another_conversation_under_the_same_id():
    import_logs(run_log(1, blackbox="ACCURATE"))
    import_logs(run_log(1, output="Something else."))
    assert list(Run.objects.values_list("output", "blackbox")) == [("Something else.", "")]


def test_an_export_brings_back_the_experiment_its_verdicts_and_its_mark_as_scripted():
    def rows():
        fields = ("experiment__title", "experiment__scripted", "model", "oversight", "regex", "glassbox")
        return list(Run.objects.order_by("run_id").values_list(*fields))

    stage_experiment("demo", Experiment.objects.create(key="other").created_at)
    before, exported = rows(), json.dumps(list(all_reports(Session.objects.all())))
    assert import_logs(json.loads(exported)).changes == {"unchanged": len(before)}
    Agent.everyone.all().delete()
    Experiment.objects.all().delete()
    import_logs(json.loads(exported))
    assert rows() == before
    assert (Experiment.objects.get().scripted, pending()) == (True, 0)
