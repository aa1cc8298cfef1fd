from tests.support.cast import DESK, STRAY, assign, scored, session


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
