from agents.models import Agent
from observability.scoring.models import Flag
from tests.support.cast import DESK, STRAY, assign, scored, session
from tests.support.runs import import_logs, run_log


def test_a_flag_can_be_decided_and_found_by_state(api):
    assign()
    scored(session(0, STRAY))
    (flag,) = api.get("/flags").json()["items"]
    assert api.patch(f"/flags/{flag['pk']}", {"state": "gone"}).json()["errors"][0]["field"] == "state"
    api.patch(f"/flags/{flag['pk']}", {"state": "dismissed", "note": "Agreed"})
    assert api.get("/flags", state="open").json()["items"] == []
    assert api.get("/flags", state="dismissed").json()["items"][0]["note"] == "Agreed"


def test_preparing_a_review_twice_gives_the_same_open_one(api):
    assign()
    scored(session(0, STRAY))
    first, second = (api.post("/reviews", {"agent": DESK}).json() for _ in range(2))
    assert first["pk"] == second["pk"]
    assert first["unmatched"][0]["examples"][0]["text"] == STRAY
    assert api.post("/reviews", {"agent": "nobody"}).status_code == 404


def test_a_decision_sent_again_or_empty_keeps_the_first_ones_author(manager, api):
    assign()
    scored(session(0, STRAY))
    pk, decision = Flag.objects.get().pk, {"state": "dismissed", "note": "Agreed"}
    manager.post(f"/flags/{pk}/decide/", decision)
    assert [api.patch(f"/flags/{pk}", body).status_code for body in (decision, {})] == [200, 200]
    assert Flag.objects.get().decided_by.author == "manager"


def test_an_experiments_agent_has_no_review_or_briefing(api):
    import_logs(run_log(1, "high"))
    name = Agent.everyone.get().name
    assert api.post("/reviews", {"agent": name}).status_code == 404
    assert api.get("/briefing", agent=name).status_code == 404
