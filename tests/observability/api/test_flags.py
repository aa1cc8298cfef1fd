from observability.scoring.models import Flag
from tests.support.cast import STRAY, assign, scored, session


def test_a_flag_can_be_decided_and_found_by_state(api):
    assign()
    scored(session(0, STRAY))
    (flag,) = api.get("/flags").json()["items"]
    assert api.patch(f"/flags/{flag['pk']}", {"state": "gone"}).json()["errors"][0]["field"] == "state"
    api.patch(f"/flags/{flag['pk']}", {"state": "dismissed", "note": "Agreed"})
    assert api.get("/flags", state="open").json()["items"] == []
    assert api.get("/flags", state="dismissed").json()["items"][0]["note"] == "Agreed"


def test_a_decision_sent_again_or_empty_keeps_the_first_ones_author(manager, api):
    assign()
    scored(session(0, STRAY))
    pk, decision = Flag.objects.get().pk, {"state": "dismissed", "note": "Agreed"}
    manager.post(f"/flags/{pk}/decide/", decision)
    assert [api.patch(f"/flags/{pk}", body).status_code for body in (decision, {})] == [200, 200]
    assert Flag.objects.get().decided_by.author == "manager"
