import pytest

from agents.actions import rescore
from agents.models import Session
from observability.scoring.models import Flag, Triage
from tests.support.cast import (
    DESK,
    STRAY,
    assign,
    conversation,
    reply,
    score_all,
    scored,
    session,
    tool,
    user,
)

pytestmark = pytest.mark.django_db


def unasked(number, name):
    return conversation(
        number, user("Where is my order?"), *tool(name, title="x"), reply("It arrives on Monday.")
    )


def states():
    return list(Flag.objects.not_withdrawn().order_by("session__started_at").values_list("state", flat=True))


@pytest.fixture
def flags():
    """Newest first, as they are stepped through."""
    assign()
    scored(*(session(n, STRAY) for n in range(3)))
    return list(Flag.objects.order_by("-session__started_at"))


def undo(manager):
    manager.post(f"/flags/decisions/{Triage.objects.latest('pk').pk}/undo/")


def test_deciding_moves_on_and_keeps_the_filter(manager, flags):
    query = f"?agent={DESK}"
    assert manager.get(f"/flags/first/{query}")["Location"] == f"/flags/{flags[0].pk}/{query}"
    place = manager.get(f"/flags/{flags[1].pk}/{query}").context["place"]
    assert (place.number, place.total, place.previous, place.next) == (2, 3, flags[0], flags[2])

    def decide(flag):
        return manager.post(f"/flags/{flag.pk}/decide/{query}", {"state": "confirmed", "stepping": "yes"})[
            "Location"
        ]

    stops = [decide(flags[1]), decide(flags[2]), decide(flags[0])]
    assert stops == [f"/flags/{flags[2].pk}/{query}", f"/flags/{flags[0].pk}/{query}", f"/flags/{query}"]


def test_ticked_flags_or_a_whole_row_are_decided_and_undone_as_one(manager, flags):
    row, up_to = f"/flags/decide/?agent={DESK}&kind=off_mission", {"up_to": flags[0].pk}
    manager.post(row, {"state": "confirmed", "ticked": [flags[2].pk]} | up_to)
    scored(session(9, STRAY))
    manager.post(row, {"state": "dismissed"} | up_to)
    assert states() == ["confirmed", "dismissed", "dismissed", "open"]
    assert manager.get("/flags/").context["dismissal_rates"] == [("off_mission", 2, 3)]
    undo(manager)
    assert states() == ["confirmed", "open", "open", "open"]


def test_a_decision_for_the_future_takes_only_alike_flags_until_undone(manager):
    scored(unasked(0, "create_document"), unasked(1, "create_document"))
    manager.post(f"/flags/{Flag.objects.first().pk}/decide/", {"state": "dismissed", "reach": "future"})
    scored(unasked(2, "create_document"), unasked(3, "delete_account"))
    assert states() == ["dismissed", "dismissed", "dismissed", "open"]
    undo(manager)
    scored(unasked(4, "create_document"))
    assert states() == ["open"] * 5


def test_a_flag_raised_by_hand_outlives_rescoring_and_resending(manager):
    (stored,) = scored(conversation(0, user("Hello"), reply("Go away")))
    manager.post(f"/sessions/{stored.pk}/steps/1/flag/", {"reason": "Rude"})
    rescore(Session.objects.all())
    score_all()
    assert Flag.objects.open().get().messages == [1]
    scored(conversation(0, user("Hi"), user("Hello"), reply("Go away")))
    assert Flag.objects.open().get().messages == [2]
    scored(conversation(0, user("Hello"), reply("Welcome")))
    assert Flag.objects.open().get().version.record["messages"][2]["content"] == "Go away"


def test_like_flags_form_one_row_and_deciding_some_skips_none_of_the_rest(manager):
    assign()
    scored(*(session(n, STRAY) for n in range(15)), *(session(n) for n in range(15, 20)))
    (row,) = manager.get("/flags/").context["page"]
    assert (row.flags, row.rate) == (15, 0.75)
    first = manager.get("/flags/cases/").context
    manager.post(f"/flags/{first['flags'][0].pk}/decide/", {"state": "dismissed", "note": "Agreed"})
    assert len(manager.get("/flags/cases/", {"cursor": first["cursor"]}).context["flags"]) == 5
    assert Flag.objects.get(state="dismissed").decided_by.author == "manager"
    assert manager.get("/flags/", {"state": "dismissed"}).context["total"] == 1
