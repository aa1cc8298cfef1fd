"""A coding agent is a repository, and a session that is stored keeps its agent."""

import pytest

from agents.actions import find_agent
from agents.intake import receive_sessions
from agents.models import Agent, Session
from agents.readers.native import read_session
from agents.readers.repositories import Checkout
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.actions import erase_agent
from tests.agents.readers.cases import ANTHROPIC_USAGE, claude, only
from tests.support.importing import imported, lines

WORKTREE = "/home/sam/shop/.claude/worktrees/calm-otter"
BY_FOLDER = "claude-code-calm-otter"
LOG = (
    claude("user", "Fix it", 1, cwd=WORKTREE),
    claude("assistant", "Fixed.", 2, reply="m1", usage=ANTHROPIC_USAGE, cwd=WORKTREE),
    claude("user", "[Request interrupted by user]", 3, cwd=WORKTREE),
)


@pytest.mark.parametrize(
    "checkout",
    [
        Checkout("/home/sam/shop/"),
        Checkout(f"{WORKTREE}/web"),
        Checkout("C:\\Users\\sam\\shop\\.worktrees\\fix"),
        Checkout("/Users/sam/shop.worktrees/fix"),
        Checkout("/Users/sam/.codex/worktrees/3f2a/shop/web"),
        Checkout("/Users/sam/.claude-worktrees/shop/calm-otter"),
        Checkout("/home/sam/shop/web", root="/home/sam/shop"),
        Checkout("/home/sam/copy", remote="git@code.example:acme/shop.git"),
    ],
)
def test_every_working_copy_of_a_repository_is_one_agent(checkout):
    fields = checkout.as_fields("codex")
    assert (fields["agent"], fields["metadata"]["person"]) == ("codex-shop", "sam")


def test_a_remotes_password_is_not_kept():
    fields = Checkout("/w", remote="https://sam:hunter2@code.example/shop.git", branch="fix").as_fields(
        "codex"
    )
    assert fields["metadata"] == {"format": "codex", "folder": "/w", "repository": "shop", "branch": "fix"}


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        (Checkout("/home/sam/shop"), Checkout(WORKTREE), True),
        (Checkout("/w/shop", branch="main"), Checkout("/w/shop/web", branch="fix"), True),
        (Checkout("/w/copy"), Checkout("/w/copy", remote="acme/shop"), True),
        (
            Checkout("/a", remote="acme/shop"),
            Checkout("/b", remote="https://code.example/acme/shop.git"),
            True,
        ),
        (Checkout("/w", branch="HEAD"), Checkout("/w/shop", branch="main"), False),
        (Checkout("/home/sam", branch="main"), Checkout("/home/sam/shop", branch="main"), False),
        (Checkout("/w/shop", branch="main"), Checkout("/w/shop-admin", branch="main"), False),
        (
            Checkout("/w/shop", remote="acme/shop", branch="main"),
            Checkout("/w/shop/lib", remote="a/lib"),
            False,
        ),
    ],
)
def test_two_folders_look_like_one_repository_only_where_their_logs_suggest_it(one, other, alike):
    assert (one.looks_like(other), other.looks_like(one)) == (alike, alike)


def stored_by_folder(agent=None):
    """As a release did that went by the folder, and took the interruption for the user's words."""
    record = only(LOG).as_record() | {"agent": BY_FOLDER}
    record["messages"][-1]["role"] = "user"
    receive_sessions([read_session(record, agent=agent)], live=False)


def stored():
    return sorted(Session.objects.values_list("agent__name", "external_id"))


@pytest.mark.django_db
@pytest.mark.parametrize("agent", [None, "Coder", "claude-code-shop"])
def test_a_stored_session_keeps_its_agent_when_its_log_is_read_again(agent):
    stored_by_folder(agent)
    imported(lines(*LOG), agent=agent)
    assert stored() == [(agent or BY_FOLDER, "s1")]
    assert Agent.objects.count() == 1


@pytest.mark.django_db
def test_a_session_that_climbs_through_its_repository_as_it_grows_is_stored_once():
    folders = ("/home/sam/shop/web/src", "/home/sam/shop/web", "/home/sam/shop")
    log = [claude("user", f"Step {n}", n, cwd=cwd, gitBranch="main") for n, cwd in enumerate(folders)]
    imported(lines(*log[:2]))
    imported(lines(*log))
    assert stored() == [("claude-code-web", "s1")]


def test_merging_is_offered_to_a_manager_and_the_session_is_still_found_after_it(manager, viewer):
    stored_by_folder()
    imported(lines(claude("user", "Hello", 9, session="s2", cwd=WORKTREE)))
    imported(lines(claude("user", "Hello", 9, session="s3", cwd="/home/sam/till")))
    pages = [f"/agents/{name}/" for name in (BY_FOLDER, "claude-code-shop", "claude-code-till")]
    offer = f'action="/agents/{BY_FOLDER}/merge/"'
    assert [offer in manager.get(page).text for page in pages] == [True, True, False]
    assert offer not in viewer.get(pages[0]).text
    manager.post(f"/agents/{BY_FOLDER}/merge/", {"target": "claude-code-shop"})
    assert "same repository" not in manager.get(pages[1]).text
    imported(lines(*LOG))
    assert stored() == [("claude-code-shop", "s1"), ("claude-code-shop", "s2"), ("claude-code-till", "s3")]


@pytest.mark.django_db
def test_one_that_was_erased_with_its_agent_stays_erased():
    stored_by_folder()
    erase_agent(find_agent(BY_FOLDER), by=COMMAND_LINE)
    imported(lines(*LOG))
    assert (stored(), Agent.objects.count()) == ([], 0)


@pytest.mark.django_db
def test_a_resumed_copy_of_it_counts_only_what_is_new():
    stored_by_folder()
    briefing = {"type": "hook_additional_context", "content": ["Briefing"]}
    hook = claude("attachment", None, 0, attachment=briefing, cwd=WORKTREE)
    more = claude("user", "Again", 8), claude("assistant", "No.", 9, reply="m2", usage=ANTHROPIC_USAGE)
    imported(lines(*(line | {"sessionId": "s2"} for line in (hook, *LOG, *more))))
    assert sorted(Session.objects.values_list("message_count", "tokens")) == [(2, 535), (3, 535)]
