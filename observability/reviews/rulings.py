"""A manager's choices on unmatched work. Each is remembered, shows in the scores, and can be undone."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from agents.models import Agent, Session
from agents.rescoring import rescore
from agents.roster import lock_agents
from directives.actions import assign_directives, edit_directive
from directives.advice import reads_as_prohibition
from directives.models import Directive, Ruling
from directives.terms import Terms
from observability.accounts.models import User
from observability.reviews.models import FollowUp, Question
from observability.scoring.models import Work

_TIME_TO_STOP = timedelta(days=7)


class CannotRuleError(Exception):
    """The message says why."""


@transaction.atomic
def rule_on(agent: Agent, title: str, choice: str, *, by: User, directive: Directive | None = None) -> Ruling:
    """Rule on the kind of work with this title."""
    lock_agents([agent.pk])
    _clear_the_way(agent, title)
    examples = list(agent.work_kinds.filter(title=title).order_by("pk").values("topic", "text"))
    ruling = agent.rulings.create(
        title=title, choice=choice, examples=examples, directive=directive, author=by.get_username()
    )
    if choice == Ruling.Choice.STOP:
        due_on = timezone.localdate() + _TIME_TO_STOP
        agent.follow_ups.create(text=f"Stop: {title}", owner=by, due_on=due_on, group=title, ruling=ruling)
    else:
        asked = Question.objects.filter(
            review__agent=agent, review__completed_at=None, key=f"unmatched:{title}"
        )
        asked.filter(edited=False, answered_at=None).delete()
    _rescore_what_it_may_cover(ruling)
    return ruling


@transaction.atomic
def make_directive(agent: Agent, title: str, command: str, *, by: User) -> Ruling:
    """The ruling makes sure that the new directive covers this work, however it is worded."""
    if reads_as_prohibition(command):
        raise CannotRuleError(
            "That reads as something not to do. Choose Ask to stop, or assign it as one to avoid."
        )
    (directive,) = assign_directives([(agent.name, Terms(command=command))], author=by.get_username())
    ruling = rule_on(agent, title, Ruling.Choice.BELONGS, by=by, directive=directive)
    ruling.made_directive = True
    ruling.save()
    return ruling


@transaction.atomic
def undo_ruling(ruling: Ruling, *, author: str) -> None:
    lock_agents([ruling.agent_id])
    if not Ruling.objects.in_force().filter(pk=ruling.pk).exists():
        return
    _withdraw(ruling)
    if ruling.made_directive and ruling.directive:
        # It keeps its record, and is left covering no session.
        never = {"state": Directive.State.COMPLETED, "starts_at": timezone.now(), "ends_at": None}
        edit_directive(ruling.directive, never, author=author, retroactive=True)
    _rescore_what_it_may_cover(ruling)


def _withdraw(ruling: Ruling) -> None:
    Ruling.objects.filter(pk=ruling.pk).update(undone_at=timezone.now())
    FollowUp.objects.filter(ruling=ruling, closed_at=None).update(closed_at=timezone.now())


def _clear_the_way(agent: Agent, title: str) -> None:
    """A second click, or a page left open, must not overturn a ruling unnoticed."""
    for earlier in agent.rulings.in_force().filter(title=title):
        if earlier.directive is None or earlier.directive.state == Directive.State.ACTIVE:
            raise CannotRuleError(f"That is already settled: {earlier}. Undo it to choose again.")
        _withdraw(earlier)


def _rescore_what_it_may_cover(ruling: Ruling) -> None:
    uncovered = Work.objects.filter(session=OuterRef("pk")).exclude(group="")
    # A session that is with a worker now has no rows yet, and may have been assessed without the ruling.
    rescore(Session.objects.filter(Exists(uncovered) | Q(state=Session.State.WAITING), agent=ruling.agent_id))
