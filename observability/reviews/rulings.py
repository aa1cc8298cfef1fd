"""A manager's rulings on kinds of work. Each shows in the totals at once, and can be undone."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone

from agents.actions import lock_agents, rescore
from agents.models import Session
from agents.signals import sessions_changed
from agents.work.descriptions import title_of_report
from directives.actions import assign_directives, withdraw_directive
from directives.models import Directive, Ruling, WorkKind
from directives.terms import Terms, reads_as_prohibition
from observability.accounts.activity import Author, Topic, log_activity, quoted
from observability.accounts.models import User
from observability.results.actions import mark_stale
from observability.results.adjustments import adjusting
from observability.reviews.models import FollowUp, Question
from observability.scoring.flags import keep_wordings
from observability.scoring.models import Placement, Work
from observability.scoring.placements import PlacementResolver
from observability.scoring.settlement import settle

_TIME_TO_STOP = timedelta(days=7)


class CannotRuleError(Exception):
    """A ruling cannot be made or undone. The message says why."""


def latest_ruling(kind: WorkKind) -> Ruling | None:
    return kind.rulings.in_force().first()


@transaction.atomic
def rule_on(kind: WorkKind, choice: str, *, by: Author, directive: Directive | None = None) -> Ruling:
    """Rule on all work of this kind, past and future. Repeating the latest ruling changes nothing."""
    _hold(kind)
    latest = latest_ruling(kind)
    if latest and (latest.choice, latest.directive) == (choice, directive):
        return latest
    ruling = kind.rulings.create(
        agent=kind.agent,
        title=kind.title,
        choice=choice,
        directive=directive,
        spares=_spared(kind),
        overrules=sorted({pk for one in kind.placements.all() for pk in one.surely_served}),
        author=str(by),
    )
    WorkKind.objects.filter(pk=kind.pk).update(kept=True)
    _settle(kind)
    if directive and (outcomes := _outcomes(kind)) and all(one["ruling_id"] != ruling.pk for one in outcomes):
        raise CannotRuleError(f"{quoted(directive)} had ended or was paused when this work was done.")

    # Follow-ups are closed at this ruling's own time, by which undoing it finds them again.
    if choice != Ruling.Choice.BELONGS:
        FollowUp.objects.filter(ruling__kind=kind, closed_at=None).update(closed_at=ruling.created_at)
    if choice == Ruling.Choice.STOP:
        owner, due_on = (
            by if isinstance(by, User) else kind.agent.manager,
            timezone.localdate() + _TIME_TO_STOP,
        )
        kind.follow_ups.create(
            agent=kind.agent, text=f"Stop: {kind}", owner=owner, due_on=due_on, ruling=ruling
        )
    if ruling.approves:
        keys = [f"{status}:{kind.pk}" for status in Work.Status.values]
        asked = Question.objects.filter(
            review__agent=kind.agent, key__in=keys, edited=False, answered_at=None
        )
        asked.filter(settled_by=None).update(settled_by=ruling)
    _log(by, f"ruled that {ruling}", kind)
    return ruling


def _settle(kind: WorkKind) -> None:
    settle(kind.agent_id, kind.placements.all(), around=partial(adjusting, kind.agent_id))


def _hold(kind: WorkKind) -> None:
    lock_agents([kind.agent_id])
    try:
        kind.refresh_from_db()
    except WorkKind.DoesNotExist:
        raise CannotRuleError("That work has since been grouped anew.") from None


def _spared(kind: WorkKind) -> list[int]:
    """The finished directives that keep their past work despite a new ruling on this kind.

    Empty if the kind's latest work is for a finished one: then it is that work which the manager is moving.
    """
    lapsed = PlacementResolver(kind.agent_id).history.lapsed(timezone.now())
    latest = kind.work.order_by("started_at", "pk").last()
    if latest is None or (latest.status == Work.Status.MATCHED and latest.directive_id in lapsed):
        return []
    done_for = (one["directive_id"] for one in _outcomes(kind) if one["status"] == Work.Status.MATCHED)
    return sorted(lapsed.intersection(done_for))


def _outcomes(kind: WorkKind) -> list[dict[str, Any]]:
    """For each of a kind's placements, the column values that its `Work` rows have or will have."""
    used = kind.placements.filter(Exists(Work.objects.filter(placement=OuterRef("pk"))))
    return list(map(PlacementResolver(kind.agent_id).columns, used.select_related("directive_set")))


@transaction.atomic
def make_directive(kind: WorkKind, command: str, *, by: Author) -> Ruling:
    """Assign a new directive, with a ruling that it covers this work however it is worded."""
    if reads_as_prohibition(command):
        raise CannotRuleError(
            "That reads as something not to do. Choose Ask to stop, or assign it as a rule."
        )
    (directive,) = assign_directives([(kind.agent.name, Terms(command=command))], by=by)
    ruling = rule_on(kind, Ruling.Choice.BELONGS, by=by, directive=directive)
    ruling.made_directive = True
    ruling.save(update_fields=["made_directive"])
    return ruling


@transaction.atomic
def split_off(work: Work) -> WorkKind:
    """Make this outcome a kind of its own. A worker then moves over the outcomes that are closer to it."""
    parent, placement = work.kind, work.placement
    if parent is None or placement is None or work.session.expired_at:
        raise CannotRuleError(
            "That outcome cannot be moved, since its session has not been read or has lost its transcript."
        )
    _hold(parent)
    if not parent.work.filter(pk=work.pk).exists():
        raise CannotRuleError("That outcome has since been read again. Choose it once more.")
    if not parent.work.exclude(pk=work.pk).exists():
        raise CannotRuleError("That is the only outcome of its kind. Move the whole kind instead.")
    kind = WorkKind.objects.create(
        agent=parent.agent, title=title_of_report(work.text), kept=True, split_from=parent
    )
    WorkKind.objects.filter(pk=parent.pk).update(kept=True)
    group = parent.samples.values_list("group", flat=True).first() or ""
    kind.samples.create(session=work.session, group=group, title=kind.title)
    own = kind.placements.create(directive_set=placement.directive_set)
    keep_wordings([(work.session_id, work.text, parent.pk)])
    Work.objects.filter(pk=work.pk).update(kind=kind, placement=own, pinned=True)
    sessions_changed.send(Work, sessions=[work.session])
    rescore(Session.objects.filter(pk__in=Work.objects.filter(kind__in=[parent, kind]).values("session")))
    return kind


@transaction.atomic
def rename(kind: WorkKind, title: str, *, by: Author) -> None:
    _hold(kind)
    WorkKind.objects.filter(pk=kind.pk).update(title=title, kept=True, named=True, named_by_model=False)
    _log(by, f"named a kind of work {quoted(title)}", kind)


@transaction.atomic
def undo_ruling(ruling: Ruling, *, by: Author) -> None:
    """Undo a ruling, restoring scores, questions and any earlier ruling, and removing what it made."""
    kind = ruling.kind
    _hold(kind)
    if not kind.rulings.in_force().filter(pk=ruling.pk).exists():
        return
    if (latest := latest_ruling(kind)) != ruling:
        raise CannotRuleError(f"There has since been a ruling that {latest}. Undo that one first.")
    Ruling.objects.filter(pk=ruling.pk).update(undone_at=timezone.now())
    FollowUp.objects.filter(ruling=ruling, closed_at=None).update(closed_at=timezone.now())
    FollowUp.objects.filter(ruling__in=kind.rulings.in_force(), closed_at=ruling.created_at).update(
        closed_at=None
    )
    ruling.questions.update(settled_by=None)
    _settle(kind)
    _log(by, f"undid the ruling that {ruling}", kind)
    made = ruling.directive if ruling.made_directive else None
    # Keep the directive if it has since been edited or given other work.
    if made and made.revisions.count() == 1 and not made.rulings.in_force().exists():
        withdraw_directive(made)
        settle(kind.agent_id, Placement.objects.filter(kind__agent=kind.agent_id))
    if ruling.made_kind and kind.split_from and not kind.rulings.in_force().exists():
        join_kinds(kind, into=kind.split_from)


def join_kinds(kind: WorkKind, *, into: WorkKind) -> None:
    """Give `into` this kind's outcomes, and whatever else refers to it. Hold the agent's lock."""
    for placement in kind.placements.all():
        found = {"served": placement.served, "nearest": placement.nearest, "sure": placement.sure}
        twin = into.placements.get_or_create(directive_set=placement.directive_set, defaults=found)[0]
        placement.work.update(placement=twin)
    mark_stale(kind.work.values_list("session__agent", "started_at"))
    kind.work.update(kind=into, pinned=False)
    if into.samples.exists():
        kind.samples.all().delete()
    for rows in (kind.samples, kind.wordings, kind.rulings, kind.follow_ups):
        rows.update(kind=into)
    kind.splits.update(split_from=into)
    for audit in kind.agent.audits.all():
        old, new = (f"work:{one.pk}" for one in (kind, into))
        audit.symptoms = [new if symptom == old else symptom for symptom in audit.symptoms]
        audit.save(update_fields=["symptoms"])
        audit.causes.filter(symptom=old).update(symptom=new)
    WorkKind.objects.filter(pk=into.pk).update(kept=kind.kept or into.kept)
    kind.delete()
    into.placements.update(applied="")
    settle(into.agent_id, into.placements.all())


def _log(by: Author, what: str, kind: WorkKind) -> None:
    page = reverse("work", args=[kind.agent.slug])
    log_activity(by, f"{what}, for {kind.agent}", Topic.REVIEWS, link=page, agent=kind.agent)
