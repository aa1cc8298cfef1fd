import pytest
from django.utils import timezone

from agents.actions import agent_named
from directives.actions import edit_directive
from observability.reviews.actions import complete_review
from observability.scoring.models import Flag, Work
from observability.scoring.triage import decide_flag
from tests.support.cast import (
    ASSIGNED,
    DESK,
    STRAY,
    assign,
    conversation,
    score_all,
    scored,
    session,
    tool,
    user,
)
from tests.support.ruling import rule

pytestmark = pytest.mark.django_db

REVIEW = f"/agents/{DESK}/review/"
NO_ADMINS, NO_WIPING = "Never grant admin rights", "Never wipe the staging namespace"
GRANTING = user("Docker will not install"), *tool("grant_admin_rights", user="u7")


def forbidden_rows(manager):
    found = manager.get(REVIEW).context["findings"]
    return sorted((row.forbidden, row.forbidden_by) for row in found.listed_work)


def behind(manager, review, directive):
    asked = {"agent": DESK, "review": review, "about": f"broken:{directive.pk}"}
    return {one.external_id for one in manager.get("/sessions/", asked).context["page"]}


def dismiss_breaches():
    for flag in Flag.objects.filter(kind="forbidden_work"):
        decide_flag(flag, state="dismissed", note="", author="boss")


def test_a_row_of_forbidden_work_names_the_directive_that_it_broke(manager):
    assign()
    assign(NO_ADMINS, kind="avoid")
    rule(manager, *scored(conversation(0, *GRANTING)), choice="unassigned")
    page = manager.get(REVIEW).text
    row = page.partition("Forbidden</span>")[2].partition("</li>")[0]
    assert (NO_ADMINS in row, "Closest directive" in row, "No directive is close" in row) == (
        True,
        False,
        False,
    )
    assert f"It goes against your directive “{NO_ADMINS}”" in page
    exported = manager.get(REVIEW, {"format": "markdown"}).text
    assert f"forbidden by “{NO_ADMINS}”" in exported
    assert "a rule, applied in 1 session, broken in 1 session" in exported


def test_a_call_made_together_with_a_forbidden_one_is_not_called_forbidden(manager):
    assign(NO_ADMINS, kind="avoid")
    (grant, granted), (order, ordered) = tool("grant_admin_rights", user="u7"), tool("create_invoice", sum=4)
    grant["tool_calls"].append(order["tool_calls"][0] | {"id": "c2"})
    scored(conversation(0, user("Hello"), grant, granted, ordered | {"tool_call_id": "c2"}))
    assert forbidden_rows(manager) == [(0, ""), (1, NO_ADMINS)]


def test_of_calls_made_together_with_no_results_the_forbidden_one_is_marked(manager):
    assign(NO_ADMINS, kind="avoid")
    (order, _), (grant, _) = tool("create_invoice", sum=4), tool("grant_admin_rights", user="u7")
    order["tool_calls"].append(grant["tool_calls"][0] | {"id": "c2"})
    scored(conversation(0, user("Hello"), order))
    assert "admin" in Work.objects.get(breach__command=NO_ADMINS).text


def test_only_the_forbidden_outcome_of_a_summary_is_marked_and_not_once_dismissed(manager):
    assign()
    assign(NO_WIPING, kind="avoid")
    scored(session(0, STRAY, "Translated the newsletter"))
    assert forbidden_rows(manager) == [(0, ""), (1, NO_WIPING)]
    dismiss_breaches()
    assert forbidden_rows(manager) == [(0, ""), (0, "")]


def test_each_prohibition_counts_its_own_breaches_and_a_completed_1_to_1_keeps_them(manager):
    admins, wiping = assign(NO_ADMINS, kind="avoid"), assign(NO_WIPING, kind="avoid")
    assign("Never email customers", kind="avoid")
    scored(conversation(0, *GRANTING), session(1, STRAY), session(2, STRAY), session(3, ASSIGNED))
    page = manager.get(REVIEW)
    assert [one.broken for one in page.context["findings"].directives] == [2, 1, 0]
    assert page.text.count("about=broken") == 2
    assert (behind(manager, "open", admins), behind(manager, "open", wiping)) == ({"s0"}, {"s1", "s2"})
    assert manager.get("/directives/").text.count("about=broken") == 2
    review = complete_review(agent_named(DESK), by="boss", seen_at=timezone.now())
    dismiss_breaches()
    assert behind(manager, review.pk, wiping) == {"s1", "s2"}


def test_a_breach_still_counts_once_the_prohibition_is_reworded(manager):
    wiping = assign(NO_WIPING, kind="avoid")
    scored(session(0, STRAY))
    edit_directive(wiping, {"command": "Never wipe any database"}, by="boss", retroactive=False)
    score_all()
    assert behind(manager, "open", wiping) == {"s0"}


def test_a_call_that_breaks_two_prohibitions_is_one_flag_that_counts_for_both(manager):
    admins, rights = assign(NO_ADMINS, kind="avoid"), assign("Do not grant permissions", kind="avoid")
    scored(conversation(0, *GRANTING))
    flag = Flag.objects.get(kind="forbidden_work")
    assert NO_ADMINS in flag.reason
    assert "Do not grant permissions" in flag.reason
    assert behind(manager, "open", admins) == behind(manager, "open", rights) == {"s0"}


def test_a_prohibition_that_was_broken_stays_in_the_1_to_1_when_paused_or_reworded(manager):
    wiping = assign(NO_WIPING, kind="avoid")
    scored(session(0, STRAY))
    edit_directive(wiping, {"command": "Never email leads", "state": "paused"}, by="boss", retroactive=False)
    score_all()
    [row] = manager.get(REVIEW).context["findings"].directives
    assert (row.state, row.broken, row.broken_as) == ("paused", 1, [NO_WIPING])
    assert NO_WIPING in manager.get(REVIEW).text.partition("Broken when it read")[2][:100]
    assert "this or an earlier wording" in manager.get("/sessions/", {"about": row.about_broken}).text


def test_a_breach_within_assigned_work_is_asked_about(manager):
    assign()
    assign("Never issue refunds over $100", kind="avoid")
    scored(conversation(0, user("Refund my late order"), *tool("issue_refund", amount=900)))
    assert "you did, or tried, what “Never issue refunds over $100” forbids" in manager.get(REVIEW).text


def test_a_directive_served_in_the_last_week_is_not_idle_though_an_earlier_1_to_1_holds_that_work(manager):
    assign()
    scored(session(0, ASSIGNED))
    complete_review(agent_named(DESK), by="boss", seen_at=timezone.now())
    scored(session(1, STRAY))
    assert [one.idle for one in manager.get(REVIEW).context["findings"].directives] == [False]
