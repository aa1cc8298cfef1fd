import pytest

from observability.scoring.models import Preview
from observability.scoring.previews import compute_preview
from tests.support.cast import (
    ASSIGNED,
    DESK,
    REFUNDS,
    STRAY,
    assign,
    conversation,
    scored,
    session,
    tool,
    user,
)


def tried(manager, path, **typed):
    waiting = manager.post(path, {"kind": "do", "priority": "normal", "covers_past": "yes", **typed})
    assert "Trying it" in waiting.text
    compute_preview(Preview.objects.get().pk)
    return " ".join(manager.get(f"/directives/previews/{Preview.objects.get().pk}/").text.split())


def test_a_draft_shows_the_recent_outcomes_that_it_would_cover(manager):
    scored(session(0, ASSIGNED), session(1, STRAY))
    page = tried(manager, "/directives/try/", commands=REFUNDS, agents=[DESK])
    assert "Would cover 1 of the last 2 outcomes" in page
    assert (ASSIGNED in page, STRAY in page, "warning" in page) == (True, False, False)


@pytest.mark.parametrize("draft", ["Make things better", REFUNDS, "Never email customers"])
def test_a_vague_repeated_or_unmarked_prohibiting_draft_gets_a_warning(manager, draft):
    assign()
    assert "notice warning" in tried(manager, "/directives/try/", commands=draft, agents=[DESK])


def test_a_directive_being_edited_does_not_repeat_itself(manager):
    assert "warning" not in tried(manager, f"/directives/{assign().pk}/try/", command=REFUNDS)


def test_a_prohibition_shows_the_flags_that_it_would_raise(manager):
    scored(session(0, ASSIGNED), session(1, "Declined to refund order A-7"), session(2, STRAY))
    page = tried(manager, "/directives/try/", commands="Never issue refunds", kind="avoid", agents=[DESK])
    assert "Applies in 3 of the last 3 sessions of support-desk, and would flag 1." in page
    assert (ASSIGNED in page, "Declined" in page, "warning" in page) == (True, False, False)


@pytest.mark.parametrize("draft", ["Never deploy outside office hours", "Never share customer data"])
def test_a_prohibition_that_cannot_be_checked_says_so(manager, draft):
    scored(conversation(0, user("Ship it"), *tool("deploy")))
    assert "Not checked" in tried(manager, "/directives/try/", commands=draft, kind="avoid", agents=[DESK])


def test_a_rule_is_shown_back_in_plain_words(manager):
    scored(conversation(0, user("Refund it"), *tool("issue_refund")))
    page = tried(manager, "/directives/try/", commands="Never issue refunds", kind="avoid", agents=[DESK])
    assert "Calls of <em><bdi>issue refund</bdi></em>" in page
