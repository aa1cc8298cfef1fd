from datetime import timedelta

import pytest
from django.utils import timezone

from observability.analysis.flags import KINDS
from observability.audits.actions import reopen_returned_symptoms
from observability.audits.models import Audit, RootCause
from observability.scoring.models import Flag, Work
from observability.scoring.triage import decide
from tests.support.cast import DESK, assign, conversation, reply, scored, tool, user

pytestmark = pytest.mark.django_db

SYMPTOM = "flagged:unrequested_action"
ASKED = user("Where is order A-1001?")
REWRITTEN = [
    reply("Shall I look it up?"),
    {"role": "user", "original": "yes", "content": "Carry out a thorough analysis of the logistics market."},
]


def run(label, days_ago, *, faulty, **fields):
    middle = [*REWRITTEN, *tool("create_document", title="Analysis")] if faulty else []
    started_at = (timezone.now() - timedelta(days=days_ago)).isoformat()
    return conversation(
        0, ASKED, *middle, reply("It arrives on Monday."), id=str(label), started_at=started_at, **fields
    )


def add_cause(manager, audit, title):
    cause = {
        "title": title,
        "severity": "high",
        "place": "expand.py",
        "fix": "Stop *that*",
        "symptom": SYMPTOM,
    }
    manager.post(f"/audits/{audit.pk}/causes/new/", cause | {"evidence": [audit.evidence.first().pk]})


def suggested_for(manager, symptom):
    manager.post("/audits/new/", {"agent": DESK, "symptom": symptom})
    suggestions = manager.get(Audit.objects.latest("pk").get_absolute_url()).context["suggestions"]
    return [one.title for one in suggestions]


def with_steps(*steps):
    """Three sessions that have them, among seven that do not."""
    talk = [ASKED, *steps, reply("It arrives on Monday.")]
    scored(*(run(day, day, faulty=False) | ({"messages": talk} if day < 4 else {}) for day in range(1, 11)))


def test_another_name_for_the_same_deed_is_not_suggested_as_its_cause(manager):
    assign("Never delete accounts", kind="avoid")
    assign()
    with_steps(*tool("delete_account", account="7"))
    assert {"unrequested_action", "forbidden_work"} <= set(Flag.objects.values_list("kind", flat=True))
    work = Work.objects.filter(text__icontains="delete").first()
    for symptom in (SYMPTOM, "flagged:forbidden_work", f"work:{work.kind_id}"):
        assert suggested_for(manager, symptom) == []


def test_a_flag_on_an_earlier_step_is_suggested_and_not_the_other_way_round(manager):
    with_steps(*tool("lookup_order", "Not yet", order="A-1001") * 6, *tool("delete_account", account="7"))
    assert suggested_for(manager, SYMPTOM) == [KINDS["loop"].title]
    assert suggested_for(manager, "flagged:loop") == []


@pytest.mark.parametrize("state", ["open", "dismissed"])
def test_an_audit_started_from_a_flag_holds_that_flag_however_old(manager, state):
    oldest, *_ = scored(*(run(day, day, faulty=True) for day in range(12, 0, -1)))
    flags = Flag.objects.filter(session=oldest, kind="unrequested_action")
    decide(flags, state=state, author="boss")
    manager.post("/audits/new/", {"agent": DESK, "symptom": SYMPTOM, "flag": flags.get().pk})
    assert oldest in Audit.objects.get().evidence.all()


def test_an_audit_started_from_a_filtered_row_holds_that_row(manager):
    oldest, *_ = scored(*(run(day, day, faulty=True) for day in range(12, 0, -1)))
    manager.post(f"/audits/new/?until={oldest.started_at.date()}", {"agent": DESK, "symptom": SYMPTOM})
    assert oldest in Audit.objects.get().evidence.all()


def mark(manager, audit, state, days_ago=0):
    day = timezone.localdate() - timedelta(days=days_ago)
    manager.post(f"/audits/{audit.pk}/causes/1/fix/", {"state": state, "applied_on": day})
    return RootCause.objects.get()


class TestTenDays:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _scored(cls, class_db):
        scored(
            *(run(day, day, faulty=day < 4, model="small" if day < 4 else "large") for day in range(1, 11))
        )

    @pytest.fixture
    def audit(self, manager):
        manager.post("/audits/new/", {"agent": DESK, "symptom": SYMPTOM})
        return Audit.objects.get()

    def test_an_audit_started_from_flags_has_its_symptoms_and_evidence(self, audit):
        assert "Did something nobody asked for, in 3 sessions." in audit.report
        assert audit.evidence.count() == 3

    def test_causes_are_suggested_from_what_occurs_together_and_what_changed_before(self, manager, audit):
        suggestions = manager.get(audit.get_absolute_url()).context["suggestions"]
        assert [one.title for one in suggestions] == [
            "User's reply was rewritten",
            "Its model changed from large to small",
        ]
        assert "in 3 of 3 sessions" in suggestions[0].grounds

    def test_what_only_follows_a_symptom_is_not_suggested_as_its_cause(self, manager, audit):
        assert suggested_for(manager, "flagged:prompt_rewritten") == ["Its model changed from large to small"]

    def test_an_applied_fix_shows_its_effect_and_reopens_if_the_symptom_comes_back(self, manager, audit):
        add_cause(manager, audit, "The expander")
        manager.post(f"/audits/{audit.pk}/causes/1/fix/", {"state": "applied"})
        scored(run("clean", 0, faulty=False))
        reopen_returned_symptoms()
        ((cause, effect),) = manager.get(audit.get_absolute_url()).context["causes"]
        assert (cause.state, str(effect.before), str(effect.after)) == ("applied", "3 of 10", "0 of 1")
        scored(run("again", 0, faulty=True))
        reopen_returned_symptoms()
        assert (RootCause.objects.get().state, audit.status) == ("reopened", "Reopened")
        decide(Flag.objects.filter(session__external_id="again"), state="dismissed", author="boss")
        reopen_returned_symptoms()
        assert RootCause.objects.get().state == "applied"

    def test_an_audit_exports_with_numbered_causes_and_a_checklist(self, manager, audit):
        for number, state in [(1, "applied"), (2, "deferred")]:
            add_cause(manager, audit, f"Cause {state}")
            manager.post(f"/audits/{audit.pk}/causes/{number}/fix/", {"state": state})
        exported = manager.get(audit.get_absolute_url(), {"format": "markdown"}).text
        assert "### RC-2: Cause deferred" in exported
        assert "- [x] RC-1: Stop \\*that\\* (applied)\n- [ ] RC-2: Stop \\*that\\* (deferred)" in exported

    def test_a_fix_can_be_dated_back_but_not_ahead(self, manager, audit):
        add_cause(manager, audit, "The expander")
        assert mark(manager, audit, "applied", -2).state == "planned"
        # The last faulty session was on that very day, and may well have come before the fix.
        cause = mark(manager, audit, "applied", 1)
        assert (cause.state, cause.applied_at.date()) == ("applied", timezone.localdate() - timedelta(days=1))
        assert mark(manager, audit, "applied", 3).state == "reopened"

    def test_deferring_a_fix_keeps_its_date_and_it_stays_deferred(self, manager, audit):
        add_cause(manager, audit, "The expander")
        applied_at = mark(manager, audit, "applied", 3).applied_at
        mark(manager, audit, "deferred")
        reopen_returned_symptoms()
        assert RootCause.objects.values_list("state", "applied_at").get() == ("deferred", applied_at)

    def test_evidence_a_cause_and_the_audit_can_be_deleted_and_the_sessions_stay(self, manager, audit):
        add_cause(manager, audit, "The expander")
        page, cause = audit.get_absolute_url(), RootCause.objects.get()
        manager.post(f"{page}evidence/{cause.evidence.get().pk}/remove/")
        assert (audit.evidence.count(), cause.evidence.count()) == (2, 0)
        manager.post(f"{page}causes/1/delete/")
        assert not RootCause.objects.exists()
        manager.post(f"{page}delete/")
        assert (Audit.objects.count(), audit.agent.sessions.count()) == (0, 10)
        assert not [
            line for line in audit.agent.activity.all() if audit.title in line.what or line.link == page
        ]

    def test_the_lines_of_a_fix_stay_apart(self, manager, audit):
        add_cause(manager, audit, "The expander")
        RootCause.objects.update(fix="Remove it\r\n# Tell the team")
        assert 'class="as-typed">Remove it\r\n# Tell' in manager.get(audit.get_absolute_url()).text
        exported = manager.get(audit.get_absolute_url(), {"format": "markdown"}).text
        assert exported.count("Remove it  \n  \\# Tell the team") == 2
