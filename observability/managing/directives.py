from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.urls import reverse

from agents.text import counted
from directives.actions import assign_directives, edit_directive
from directives.models import Directive
from directives.targets import SCORE
from directives.terms import Terms, reads_as_prohibition
from observability.accounts.activity import Author, Topic, log_activity, quoted
from observability.results.actions import start_afresh

_VERBS = {"active": "resumed", "paused": "paused", "completed": "completed"}
_TERMS = {
    "command": "wording",
    "starts_at": "start",
    "ends_at": "end",
    "due_at": "due date",
    "rule": "exact form",
    "target": "measure or threshold",
}


@transaction.atomic
def assign(assignments: Sequence[tuple[str, Terms]], *, by: Author) -> list[Directive]:
    """Assign directives, with a line in the activity log for each agent."""
    made = assign_directives(assignments, author=str(by))
    by_agent = defaultdict(list)
    for directive in made:
        by_agent[directive.agent].append(directive)
    for agent, own in by_agent.items():
        _compare_again(agent.pk, *(one.terms for one in own))
        what = f"gave {agent} {counted(len(own), 'directive')}: {', '.join(map(quoted, own))}"
        page = reverse("directives", query={"agent": agent.slug})
        log_activity(by, what, Topic.DIRECTIVES, link=page, agent=agent)
    return made


@transaction.atomic
def edit(directive: Directive, changes: Mapping[str, Any], *, by: Author, retroactive: bool = False) -> None:
    """Edit a directive, and say in the activity log what changed."""
    before = directive.terms
    edit_directive(directive, changes, author=str(by), retroactive=retroactive)
    if before.target != directive.terms.target:
        _compare_again(directive.agent_id, before, directive.terms)
    if what := _edit_in_words(directive, before, retroactive):
        page = reverse("directive", args=[directive.pk])
        log_activity(by, what, Topic.DIRECTIVES, link=page, agent=directive.agent)


def _compare_again(agent_pk: int, *terms: Terms) -> None:
    """Mark results stale if any of these is a target on a score, which says which way is better."""
    if any(one.target and one.target.measure.startswith(SCORE) for one in terms):
        start_afresh(agent_pk)


@transaction.atomic
def settle_kind(directive: Directive, kind: str, *, by: Author) -> None:
    """Settle whether a directive that reads as a prohibition is a rule or work to do.

    A rule applies to past sessions too, if it has always read so.
    """
    if kind == Directive.Kind.AVOID:
        wordings = directive.revisions.values_list("command", flat=True)
        edit(directive, {"kind": kind}, by=by, retroactive=all(map(reads_as_prohibition, wordings)))
        return
    Directive.objects.filter(pk=directive.pk).update(meant_as_work=True)
    what = f"said that the directive {quoted(directive)} of {directive.agent} is meant as work"
    log_activity(
        by, what, Topic.DIRECTIVES, link=reverse("directive", args=[directive.pk]), agent=directive.agent
    )


def _edit_in_words(directive: Directive, before: Terms, retroactive: bool) -> str:
    changed = [name for name, value in directive.terms if value != getattr(before, name)]
    which = f"the directive {quoted(before.command)} of {directive.agent}"
    if not changed:
        return f"applied {which} to past sessions" if retroactive else ""
    if changed == ["state"]:
        return f"{_VERBS[directive.state]} {which}"
    was_blocking, blocks = (bool(terms.rule and terms.rule.block) for terms in (before, directive.terms))
    if changed == ["rule"] and was_blocking != blocks:
        return f"set {which} {'to block' if blocks else 'not to block'}"
    what = f"changed the {', '.join(_TERMS.get(name, name) for name in changed)} of {which}"
    what += f", to {quoted(directive)}" if "command" in changed else ""
    return f"{what}, for past sessions too" if retroactive else what
