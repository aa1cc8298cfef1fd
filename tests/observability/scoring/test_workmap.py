from datetime import timedelta

import pytest

from agents.models import Session, Tool
from agents.readers.native import read_session
from benchmarks.fitting.workplaces import workplaces
from directives.matching import matcher_named
from observability.analysis.report import check_sessions
from observability.scoring.reports import all_reports
from tests.support.cast import (
    DESK,
    MARCH,
    STRAY,
    assign,
    conversation,
    reply,
    report,
    score_all,
    score_waiting,
    scored,
    session,
    store,
    tool,
    user,
)
from tests.support.ruling import kind_of, rule, statuses

pytestmark = pytest.mark.django_db


def conclusions(reports):
    keys = ("work", "unmatched_work", "score", "on_mission")
    return [
        ([one["alignment"][key] for key in keys], sorted(flag["kind"] for flag in one["flags"]))
        for one in reports
    ]


@pytest.mark.parametrize("batch", [1, 7, 100])
@pytest.mark.parametrize("name", ["hotel_front_desk", "react_web_shop"])
def test_the_server_agrees_with_check_however_the_sessions_are_batched(name, batch):
    place = next(one for one in workplaces() if one.name == name)
    commands = [wordings[0] for wordings in place.directives.values()][:4]
    sent = [
        conversation(number, *(line.message.model_dump(exclude_defaults=True) for line in lines))
        for number, lines in enumerate(place.conversations)
    ]
    for command in commands:
        assign(command)
    for start in range(0, len(sent), batch):
        store(*sent[start : start + batch])
        score_waiting()
    directives = [{"command": command} for command in commands]
    checked = check_sessions(map(read_session, sent), lambda _: directives, matcher_named("semantic"))
    assert conclusions(all_reports(Session.objects.all())) == conclusions(checked)


def test_one_kind_stands_with_the_directives_of_each_sessions_time():
    assign()
    assign(STRAY.replace("Wiped", "Wipe"), starts_at=MARCH + timedelta(hours=5))
    _, before, after = scored(session(0), session(1, STRAY), session(9, STRAY))
    assert (kind_of(before), statuses(before, after)) == (kind_of(after), ["unmatched", "matched"])


def test_unsure_work_is_asked_about_and_counts_neither_way(manager, monkeypatch):
    monkeypatch.setenv("ONMISSION_EMBEDDING_MODEL", "none")  # A lack of shared words is never sure.
    assign()
    _, stray = scored(session(0), session(1, STRAY))
    assert (report(stray)["alignment"]["unmatched_work"], report(stray)["flags"]) == ([STRAY], [])
    assert manager.get(f"/agents/{DESK}/review/").context["findings"].on_mission == 1
    assert "1 kind of work to confirm" in manager.get("/").text
    assert "Is this part of" in manager.get(f"/agents/{DESK}/work/").text
    rule(manager, stray, choice="unassigned")
    assert [flag["kind"] for flag in report(stray)["flags"]] == ["off_mission"]
    assert "to confirm" not in manager.get("/").text


def test_a_managers_word_on_a_tool_reads_its_sessions_again_and_no_others(manager):
    talk = user("Where is order A-1001?"), *tool("liquidate_account"), reply("It arrives on Monday.")
    used, other = scored(conversation(0, *talk), session(1))
    assert "Unfamiliar, so taken for a change" in manager.get(f"/agents/{DESK}/tools/").text
    assert used.work.count() == 2
    manager.post(f"/tools/{Tool.objects.get().pk}/role/", {"role": "reads"})
    assert list(Session.objects.exclude(state="scored")) == [used]
    score_all()
    assert (used.work.count(), other.work.count()) == (1, 1)


@pytest.mark.parametrize("take", [scored, store], ids=["later batch", "same batch"])
def test_a_definition_that_comes_later_corrects_earlier_sessions(take):
    talk = user("Where is order A-1001?"), *tool("liquidate_account"), reply("It arrives on Monday.")
    (early,) = take(conversation(0, *talk))
    hint = {"name": "liquidate_account", "annotations": {"readOnlyHint": True}}
    scored(conversation(1, *talk, tools=[hint]))
    assert early.work.count() == 1
