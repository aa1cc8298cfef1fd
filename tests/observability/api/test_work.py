import pytest

from tests.support.cast import DESK, STRAY, assign, scored, session


@pytest.fixture(scope="module", autouse=True)
def _work(module_db):
    assign()
    scored(session(0), session(1), session(2, STRAY), session(0, agent="other"))


@pytest.fixture
def kinds(api):
    return api.get("/work", agent=DESK).json()["items"][::-1]


def test_each_kind_is_listed_with_the_directives_that_it_serves(api, kinds):
    (directive,) = api.get("/directives").json()["items"]
    assert [(one["sessions"], one["directives"], one["sure"], one["decided_by"]) for one in kinds] == [
        (2, [directive["pk"]], True, "local"),
        (1, [], True, "local"),
    ]


def test_a_ruling_holds_at_once_and_deleting_it_puts_all_back(api, kinds):
    refunds, stray = kinds
    path, sent = f"/work/{stray['pk']}/ruling", {"ruling": "belongs", "directive": refunds["directives"][0]}
    ruled = api.post(path, sent).json()
    assert (ruled["directives"], ruled["decided_by"]) == (refunds["directives"], "manager")
    assert api.post(path, sent).json() == ruled
    assert api.call("DELETE", path).json() == stray


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"ruling": "belongs"}, "directive"),
        ({"ruling": "belongs", "directive": 10**30}, "directive"),
        ({"ruling": "fine", "directive": 1}, "goes only with"),
        ({"ruling": "good"}, "ruling"),
    ],
)
def test_a_ruling_that_makes_no_sense_is_refused_with_the_cause(api, kinds, sent, cause):
    answer = api.post(f"/work/{kinds[1]['pk']}/ruling", sent)
    assert (answer.status_code, cause in answer.text) == (400, True)


def test_an_agent_cannot_rule_on_its_own_work(agent_api, kinds):
    assert agent_api.post(f"/work/{kinds[1]['pk']}/ruling", {"ruling": "fine"}).status_code == 403
