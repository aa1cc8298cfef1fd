"""A coding agent is a repository, and a session that is stored keeps its agent."""

import pytest

from agents.intake import receive_sessions
from agents.models import Agent, Session
from agents.readers.native import read_session
from agents.readers.repositories import Checkout
from agents.roster import find_agent
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.erasing import erase_agent
from observability.reviews.merging import merge_agents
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
def test_it_is_still_found_after_the_two_agents_are_merged():
    stored_by_folder()
    imported(lines(claude("user", "Hello", 9, session="s2", cwd=WORKTREE)))
    merge_agents(find_agent(BY_FOLDER), find_agent("claude-code-shop"))
    imported(lines(*LOG))
    assert stored() == [("claude-code-shop", "s1"), ("claude-code-shop", "s2")]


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
