import csv
import io

import pytest

from tests.support.cast import STRAY, assign, scored, session, store
from tests.support.desk import ending_in
from tests.support.pages import words_on
from tests.support.ruling import kind_of

pytestmark = pytest.mark.django_db


def listed(client, **filters):
    return sorted(one.external_id for one in client.get("/sessions/", filters).context["page"])


@pytest.mark.parametrize("filters", [{}, {"show": "unmatched"}, {"review": "open", "since": "2026-03-02"}])
def test_the_pages_of_a_list_that_is_counted_by_day_hold_each_session_once(admin, filters):
    assign()
    scored(*(session(number, *[STRAY] * (number % 3 > 0)) for number in range(100)))
    store(*(session(number, STRAY) for number in range(100, 110)))
    admin.cookies["time_zone"] = "Asia/Kolkata"
    shown = [admin.get("/sessions/", filters | {"page": 1}).context]
    shown += [
        admin.get("/sessions/", filters | {"page": page}).context
        for page in shown[0]["page"].paginator.page_range[1:]
    ]
    assert len(shown) > 1
    assert [one for context in shown for one in context["page"]] == list(shown[0]["filters"].rows)


class TestThreeSessions:
    @pytest.fixture(scope="class")
    @classmethod
    def sessions(cls, class_db):
        assign()
        gold, free = {"tier": "Gold", "2": 7, "a.b": True}, {"tier": "free", 'it"s': 1.5}
        return scored(
            ending_in("done", 0, model="Large", scores={"csat": 5}, metadata=gold),
            ending_in("failed", 1, scores={"csat": 2, "qa": False}, metadata=free),
            session(2, STRAY),
        )

    @pytest.mark.parametrize(
        ("filters", "found"),
        [
            ({"ending": "failed"}, ["s1"]),
            ({"ending": "unknown"}, ["s2"]),
            ({"pushback": "no"}, ["s0", "s1"]),
            ({"model": "large"}, ["s0"]),
            ({"score": "CSAT"}, ["s0", "s1"]),
            ({"score": "csat", "score_min": 3}, ["s0"]),
            ({"score": "qa", "score_max": 0}, ["s1"]),
            ({"key": "tier"}, ["s0", "s1"]),
            ({"key": "tier", "value": "gold"}, ["s0"]),
            ({"key": "2", "value": "7"}, ["s0"]),
            ({"key": "a.b", "value": "true"}, ["s0"]),
            ({"key": 'it"s', "value": "1.5"}, ["s1"]),
            ({"key": "tier", "value": "%"}, []),
        ],
    )
    def test_a_session_is_found_by_its_results_and_metadata(self, manager, sessions, filters, found):
        assert listed(manager, **filters) == found

    def test_a_session_is_found_by_its_kind_of_work_and_directive(self, manager, sessions):
        assert listed(manager, kind=kind_of(sessions[2]).pk) == ["s2"]
        assert listed(manager, directive=sessions[0].agent.directives.get().pk, ending="done") == ["s0"]

    def test_a_bound_with_no_score_says_what_is_missing(self, manager, sessions):
        assert "Fill in “Score” too." in words_on(manager.get("/sessions/?score_min=3"))

    def test_the_download_holds_what_is_listed(self, viewer, sessions):
        table = viewer.get("/sessions/?key=tier&format=csv").getvalue().decode("utf-8-sig")
        rows = [(one["id"], one["ending"], one["score:csat"]) for one in csv.DictReader(io.StringIO(table))]
        assert sorted(rows) == [("s0", "done", "5"), ("s1", "failed", "2")]
