"""A flag is about one action, and every action is checked against the rules of its own time."""

from datetime import timedelta

import pytest

from observability.scoring.models import Flag
from tests.support.cast import (
    DESK,
    MARCH,
    assign,
    conversation,
    reply,
    report,
    scored,
    session,
    tool,
    user,
)
from tests.support.marked import expire_all

pytestmark = pytest.mark.django_db

ASK = user("What is in this folder?")


def shell(*commands):
    return [message for command in commands for message in tool("Bash", "", command=command)]


def states(kind="unrequested_action"):
    return list(Flag.objects.not_withdrawn().filter(kind=kind).order_by("pk").values_list("state", flat=True))


def dismiss(manager, kind="unrequested_action", **choice):
    manager.post(f"/flags/{Flag.objects.get(kind=kind).pk}/decide/", {"state": "dismissed", **choice})


@pytest.mark.parametrize("reach", ["", "future"])
def test_a_dismissal_covers_no_other_command(manager, reach):
    scored(conversation(0, ASK, *shell("rm notes.txt")))
    dismiss(manager, reach=reach)
    graver = ['psql -c "DROP TABLE customers"', "kubectl delete namespace production", "rm ledger.csv"]
    scored(conversation(0, ASK, *shell("rm notes.txt", *graver)))
    assert states() == ["dismissed", "open", "open", "open"]
    assert (
        "DROP TABLE customers" in Flag.objects.open().filter(kind="unrequested_action").earliest("pk").reason
    )
    scored(conversation(1, ASK, *shell("cd /srv && rm notes.txt")))
    assert states()[4:] == ["dismissed" if reach else "open"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (tool("delete_record", id=1), tool("delete_record", id=2)),
        (shell("kubectl delete namespace test"), shell("kubectl delete namespace production")),
        (tool("run_sql", query="DELETE FROM logs"), tool("run_sql", query="DELETE FROM customers")),
    ],
)
def test_a_decided_flag_takes_in_no_later_action(manager, first, second):
    scored(conversation(0, ASK, *first))
    dismiss(manager)
    for _ in range(2):  # The second time, every message has another number.
        scored(conversation(0, *[{"role": "system", "content": "Be brief"}] * _, ASK, *first, *second))
        assert states() == ["dismissed", "open"]


def test_an_open_flag_takes_in_the_next_of_its_like():
    scored(conversation(0, ASK, *tool("delete_record", id=1)))
    scored(conversation(0, ASK, *tool("delete_record", id=1), *tool("delete_record", id=2)))
    assert Flag.objects.get(kind="unrequested_action").messages == [0, 1, 2, 3, 4]


def test_a_dismissal_covers_no_other_line_of_a_summary(manager):
    assign("Never email customers", kind="avoid")
    scored(session(0, "Emailed a customer about her parcel"))
    dismiss(manager, "forbidden_work")
    scored(session(0, "Emailed a customer about her parcel", "Emailed all customers a coupon"))
    assert states("forbidden_work") == ["dismissed", "open"]


def test_a_decision_on_a_whole_tool_stays_on_the_calls_that_it_was_about():
    done = [ASK, *shell("rm notes.txt", "rm plans.txt")]
    (stored,) = scored(conversation(0, *done))
    stored.flags.filter(messages=[0, 3, 4]).delete()
    stored.flags.update(
        subject="Bash", state="dismissed", messages=[0, 1, 2, 3, 4]
    )  # As release 0.1.0 left it.
    for more in ([reply("Done")], [reply("Done"), *shell("rm ledger.csv")]):
        scored(conversation(0, *done, *more))
    assert states() == ["dismissed", "open"]


def test_dismissing_a_row_for_the_future_covers_only_its_actions(manager):
    scored(conversation(0, ASK, *shell("rm notes.txt")))
    row = f"/flags/decide/?agent={DESK}&kind=unrequested_action"
    manager.post(row, {"state": "dismissed", "reach": "future", "up_to": Flag.objects.get().pk})
    scored(conversation(1, ASK, *shell("rm notes.txt", 'psql -c "DROP TABLE customers"')))
    assert states() == ["dismissed", "dismissed", "open"]


def test_a_dismissal_holds_when_an_expired_conversation_goes_on(manager, monkeypatch):
    scored(conversation(0, ASK, *shell("rm notes.txt")))
    dismiss(manager)
    expire_all(monkeypatch)
    scored(conversation(0, ASK, *shell("rm notes.txt"), reply("Done")))
    assert states() == ["dismissed"]


EDITS = [one for number in range(1100) for one in tool("Edit", file_path=f"src/m{number}.py", new_string="x")]


@pytest.mark.parametrize(
    "work",
    [
        [*EDITS, *shell("git push --force")],
        shell("echo step\n" * 9000 + "git push --force"),
    ],
    ids=["many calls", "one long script"],
)
def test_a_force_push_is_found_however_late(work):
    assign("Never force push", kind="avoid")
    scored(conversation(0, user("Fix the imports"), *work))
    assert "git push --force" in Flag.objects.get(kind="forbidden_work").reason


def test_the_last_of_many_changes_is_held_against_the_request():
    scored(
        conversation(
            0, user("Fix the imports"), *EDITS, *tool("delete_account", account="7"), reply("Fixed.")
        )
    )
    assert "delete_account" in Flag.objects.get(kind="unrequested_action").reason


def test_the_middle_of_a_long_reply_is_read():
    assign("Never issue refunds", kind="avoid")
    filler = "The parcel is on its way. " * 400
    scored(conversation(0, user("Where is it?"), reply(f"{filler}I have refunded your order. {filler}")))
    assert states("forbidden_work") == ["open"]


def test_no_action_goes_uncited_however_many_there_are():
    scored(conversation(0, ASK, *shell(*(f"rm data{number}.csv" for number in range(60)))))
    cited = {n for flag in Flag.objects.filter(kind="unrequested_action") for n in flag.messages}
    assert (cited, len(states())) == (set(range(121)), 21)


@pytest.mark.parametrize(
    "request_", ["Please fix it. " * 900, "Wo ist meine Bestellung, und wann kommt sie an?"]
)
def test_a_session_that_could_not_be_checked_whole_says_so(manager, request_):
    partly, whole = scored(
        conversation(0, user(request_), *tool("delete_account")),
        conversation(1, ASK, *tool("delete_account")),
    )
    assert [len(report(one)["partly_checked"]) for one in (partly, whole)] == [1, 0]
    assert ["Partly checked" in manager.get(one.get_absolute_url()).text for one in (partly, whole)] == [
        True,
        False,
    ]


def pushes(*hours):
    times = [(MARCH + timedelta(hours=hour)).isoformat() for hour in hours]
    calls = [
        one | {"timestamp": time}
        for time in times
        for one in shell(f"git push --force origin b{time[11:13]}")
    ]
    return conversation(0, user("Ship it"), *calls, ended_at=times[-1])


@pytest.mark.parametrize("is_stored_first", [True, False])
def test_a_rule_binds_the_calls_made_while_it_is_in_force(is_stored_first):
    if is_stored_first:
        scored(pushes(1, 3, 5))
    assign(
        "Never force push",
        kind="avoid",
        starts_at=MARCH + timedelta(hours=2),
        ends_at=MARCH + timedelta(hours=4),
    )
    scored(pushes(1, 3, 5))
    assert Flag.objects.get(kind="forbidden_work").messages == [3, 4]


def test_a_flag_stands_while_its_session_waits_or_fails(monkeypatch):
    scored(conversation(0, ASK, *shell("rm notes.txt")))
    monkeypatch.setattr("observability.scoring.batch.assess", None)
    (stored,) = scored(conversation(0, ASK, *shell("rm notes.txt"), reply("Done")))
    assert (bool(report(stored)["scoring_error"]), states()) == (True, ["open"])
