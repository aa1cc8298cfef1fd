from datetime import timedelta

import pytest
from django.utils import timezone

from agents.actions import agent_named
from agents.intake import import_sessions
from agents.models import Session
from agents.readers.native import read_session
from agents.safeguards.models import safeguards
from directives.kinds import MAX_SAMPLES
from observability.audits.models import Audit
from observability.cli.sessions import export_reports
from observability.judges.judgements import past_sessions
from observability.judges.models import Judge
from observability.judges.trials import corrected_cases
from observability.privacy import retention
from observability.reviews.actions import complete_review, start_review
from observability.reviews.merge import merge_agents
from observability.reviews.models import Review
from observability.reviews.rulings import rule_on
from observability.scoring.models import Flag, Score
from tests.agents.spans.sending import send, settle
from tests.support.cast import (
    ASSIGNED,
    DESK,
    STRAY,
    assign,
    report,
    score_all,
    scored,
    session,
    store,
    stream,
)
from tests.support.cast import reply as agents_reply
from tests.support.marked import MARKER, marked_spans, spread_marker
from tests.support.secrets import files_holding, tables_holding

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def later(time_machine, monkeypatch):
    """Lets days pass, with transcripts kept for 30, and gives the ids of the sessions that still have one."""

    def after(days=31, kept_for="30"):
        monkeypatch.setenv("ONMISSION_RETENTION_DAYS", kept_for)
        time_machine.move_to(timezone.now() + timedelta(days=days))
        while retention.remove_old_transcripts():
            pass
        return set(Session.objects.with_transcript().values_list("external_id", flat=True))

    return after


def figures(agent=DESK):
    scores = Score.objects.filter(agent__name=agent).order_by("started_at")
    return list(scores.values_list("status", "on_mission_outcomes", "drift_score", "drift_level"))


def test_nothing_goes_unless_asked_or_before_its_time(later):
    scored(session())
    assert later(400, kept_for="") == {"s0"}
    scored(session(1))  # As old by its own account, but it has only just arrived.
    assert later(29) == {"s1"}


def test_the_words_go_from_every_table_and_the_scores_stay(admin, model_server, later, django_user_model):
    marked = spread_marker(admin, model_server)
    before = figures()
    assert later() == set()
    assert (tables_holding(MARKER), files_holding(MARKER)) == (set(), set())
    assert figures() == before
    assert report(marked[0])["metadata"]["transcript_removed_at"]
    judge = Judge.objects.get(kind="alignment")
    assert (corrected_cases(judge), past_sessions(judge, 0).count()) == ([], 0)

    admin.force_login(django_user_model.objects.get())
    assert "being older than transcripts are kept for" in admin.get(marked[0].get_absolute_url()).text
    pages = [Review.objects.completed()[0].get_absolute_url(), f"/flags/{Flag.objects.first().pk}/"]
    pages += [judge.get_absolute_url(), *(trial.get_absolute_url() for trial in judge.trials.all())]
    for page in [*pages, "/", "/sessions/", "/flags/?state=all", f"/agents/{DESK}/", "/settings/privacy/"]:
        assert admin.get(page).status_code == 200

    send(*marked_spans(), owner=agent_named(DESK))
    settle()
    assert (later(0), tables_holding(MARKER)) == (set(), set())


def test_evidence_stays_for_as_long_as_it_is_needed(later):
    assign()
    *_, audited = scored(session(0), session(1, STRAY), session(2, ASSIGNED, STRAY), session(3))
    Audit.objects.create(agent=audited.agent, title="Refunds").evidence.add(audited)
    start_review(audited.agent)
    store(session(4))
    assert later() == {"s1", "s2", "s3", "s4"}
    score_all()
    complete_review(audited.agent, by="tests", seen_at=timezone.now())
    assert later(0) == {"s1", "s3"}
    Flag.objects.update(state="dismissed")
    assert later(0) == {"s3"}


def test_a_follow_up_goes_on_watching_for_work_whose_first_example_has_gone(later, admin, django_user_model):
    assign()
    title = "Warehouse stocktaking"  # An outcome with no verb is its own kind's name.
    (first,) = scored(session(0, title))
    rule_on(first.work.get().kind, "stop", by=django_user_model.objects.get())
    score_all()
    Flag.objects.update(state="confirmed")
    complete_review(first.agent, by="tests", seen_at=timezone.now())
    assert later() == set()
    (again,) = scored(session(1, title))
    assert first.agent.follow_ups.get().kind == again.work.get().kind


def test_neither_a_new_directive_nor_a_late_session_spoils_the_history(later, monkeypatch):
    monkeypatch.setattr(retention, "BATCH_SESSIONS", 7)
    monkeypatch.setattr(retention, "TASK_SECONDS", 0)
    late, *rest = stream(60, changes_at=45)
    scored(*rest)
    Flag.objects.update(state="confirmed")
    assert later() == set()
    scored(late, *(one | {"agent": "twin"} for one in (late, *rest)))
    assert figures() == figures("twin")
    assign()
    score_all()
    assert figures()[1:] == figures("twin")[1:]
    assert {level for *_, level in figures()} > {"learning", "normal"}


def test_an_old_file_brings_nothing_back_but_a_resumed_conversation_is_stored(later, capsys):
    (sent,) = stream(1)
    (stored,) = scored(sent)
    later()
    again = [sent, sent | {"metadata": {"read": "again"}}, report(stored)]
    assert import_sessions(map(read_session, again)).changes == {"unchanged": 3}
    export_reports(None, "jsonl")
    assert capsys.readouterr().out == ""
    scored(sent | {"messages": [*sent["messages"], agents_reply("It has arrived.")]})
    assert later(1) == {"s0"}
    assert len(report(stored)["messages"]) == 5


def test_an_admin_is_told_what_a_shorter_time_would_remove(admin):
    scored(session())
    Session.objects.update(received_at=timezone.now() - timedelta(days=10))
    choice = {"redact": ["secrets", "cards"], "retention_days": 3}
    assert "removes 1 transcript" in admin.post("/settings/privacy/", choice).text
    assert safeguards().days_in_force == 0
    admin.post("/settings/privacy/", choice | {"sure": 3})
    assert safeguards().days_in_force == 3


def test_a_merge_keeps_the_copy_that_still_has_its_transcript(later):
    scored(session(id="shared"))
    assert later() == set()
    scored(session(id="shared", agent="other-desk"))
    merge_agents(agent_named("other-desk"), agent_named(DESK), by="boss")
    assert Session.objects.with_transcript().count() == 1


def test_a_kind_goes_on_as_one_when_the_sessions_that_it_was_known_by_expire(later):
    scored(*(session(number, STRAY) for number in range(MAX_SAMPLES)))
    (recent,) = scored(session(20, STRAY))
    Audit.objects.create(agent=recent.agent, title="Wiping").evidence.add(recent)
    assert later() == {"s20"}
    (new,) = scored(session(21, STRAY))
    assert new.work.get().kind == recent.work.get().kind
