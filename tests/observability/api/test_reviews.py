from agents.models import Agent
from tests.support.cast import DESK, STRAY, assign, scored, session
from tests.support.runs import import_logs, run_log


def test_preparing_a_review_twice_gives_the_same_open_one(api):
    assign()
    scored(session(0, STRAY))
    first, second = (api.post("/reviews", {"agent": DESK}).json() for _ in range(2))
    assert first["pk"] == second["pk"]
    assert first["unmatched"][0]["examples"][0]["text"] == STRAY
    assert api.post("/reviews", {"agent": "nobody"}).status_code == 404


def test_an_experiments_agent_has_no_review_or_briefing(api):
    import_logs(run_log(1, "high"))
    name = Agent.everyone.get().name
    assert api.post("/reviews", {"agent": name}).status_code == 404
    assert api.get("/briefing", agent=name).status_code == 404
