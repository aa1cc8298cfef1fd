"""Merging two agents. It lives here because it moves rows of every package before this one."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, ManyToOneRel, Model, OuterRef, Q
from django.utils import timezone

from agents.actions import lock_agents, rescore, set_archived
from agents.custom_scores import attach_early_scores
from agents.identity import free_id
from agents.models import Agent, CustomScore, Session
from agents.signals import agents_being_merged
from directives.models import Directive, Ruling, WorkKind
from observability.accounts.activity import Actor, Topic, log_activity
from observability.results.actions import mark_all_stale
from observability.results.models import Comparison
from observability.results.tallies import PARTS, SESSIONS
from observability.reviews.models import FollowUp, Question, open_review
from observability.reviews.rulings import join_kinds, latest_ruling
from observability.scoring.models import Checkpoint, Placement, Score
from observability.scoring.settlement import settle
from observability.scoring.workmap import twin_kinds


@dataclass(frozen=True)
class RulingConflict:
    """Two rulings that differ, on kinds of work that a merge would make one."""

    ours: Ruling
    """The ruling of the source agent, which is being merged away."""
    theirs: Ruling


def conflicts_between(source: Agent, target: Agent) -> list[RulingConflict]:
    pairs = ((latest_ruling(kind), latest_ruling(twin)) for kind, twin in twin_kinds(source.pk, target.pk))
    return [
        RulingConflict(ours, theirs)
        for ours, theirs in pairs
        if ours and theirs and ours.in_words != theirs.in_words
    ]


@transaction.atomic
def merge_agents(source: Agent, target: Agent, standing: Collection[int] = (), *, by: Actor) -> None:
    """Move all of `source` to `target`, names and tokens too. The target keeps its own settings. The target
    keeps its own settings. It keeps its own settings.

    Of two rulings that conflict, the target's stands, unless `standing` has the `pk` of the other.
    """
    agents_being_merged.send(Agent, source=source, target=target)
    lock_agents([source.pk, target.pk])
    for conflict in conflicts_between(source, target):
        _retire((conflict.theirs if conflict.ours.pk in standing else conflict.ours).kind)
    twins = twin_kinds(source.pk, target.pk)
    _settle_shared_ids(source, target)
    for rows in (source.sessions, source.aliases, source.tokens):
        rows.filter(sender=None).update(sender=source.pk)
    if target.archived_at and not source.archived_at:
        set_archived(target, False)  # An active agent must not be hidden by the merge.
    _merge_open_reviews(source, target)
    _merge_equal_directives(source, target)
    _merge_tools(source, target)
    Checkpoint.objects.filter(agent__in=[source, target]).delete()
    Comparison.objects.filter(agent__in=[source, target]).delete()
    for tally in (SESSIONS, *PARTS):
        tally.table._default_manager.filter(agent__in=[source, target]).delete()
    _hand_over(source, target)
    source.delete()
    Placement.objects.filter(kind__agent=target).update(applied="")
    for kind, twin in twins:
        _join(WorkKind.objects.get(pk=kind.pk), twin)
    settle(target.pk, Placement.objects.filter(kind__agent=target))
    _drop_repeated_questions(target)
    Score.objects.filter(agent=target).update(replay_due=True)
    rescore(Session.objects.filter(agent=target))
    awaited = target.early_scores.values("session_key")
    attach_early_scores(list(target.sessions.filter(Q(external_id__in=awaited) | Q(sent_id__in=awaited))))
    mark_all_stale(target.pk)
    log_activity(by, f"merged {source} into {target}", Topic.AGENTS, target)


def _hand_over(row: Model, heir: Model) -> None:
    for relation in row._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and relation.multiple:
            rows = relation.field.model._base_manager
            rows.filter(**{relation.field.name: row}).update(**{relation.field.name: heir})


def _retire(kind: WorkKind) -> None:
    FollowUp.objects.filter(ruling__kind=kind, closed_at=None).update(closed_at=timezone.now())
    kind.rulings.in_force().update(undone_at=timezone.now())


def _join(kind: WorkKind, twin: WorkKind) -> None:
    """Merge two equal kinds of work. Of two rulings that agree, the first delivered is kept."""
    if (ours := latest_ruling(kind)) and (theirs := latest_ruling(twin)):
        ours_came_first = ours.delivered_at and ours.delivered_at < (theirs.delivered_at or timezone.now())
        _retire(twin if ours_came_first else kind)
    Question.objects.filter(review__agent=twin.agent_id, key=f"unmatched:{kind.pk}").update(
        key=f"unmatched:{twin.pk}"
    )
    join_kinds(kind, into=WorkKind.objects.get(pk=twin.pk))


def _merge_equal_directives(source: Agent, target: Agent) -> None:
    """Merge directives whose terms have always been equal, so that no session's terms change."""

    def history_of(directive: Directive) -> list[object]:
        ignored = {"priority", "due_at"}
        return [one.terms.model_dump(exclude=ignored) for one in directive.revisions.order_by("pk")]

    theirs = {repr(history_of(directive)).casefold(): directive for directive in target.directives.all()}
    for directive in source.directives.all():
        if twin := theirs.get(repr(history_of(directive)).casefold()):
            directive.revisions.all().delete()
            directive.rulings.update(made_directive=False)
            Question.objects.filter(key=directive.about).update(key=twin.about)
            _hand_over(directive, twin)
            _repoint(source, directive.pk, twin.pk)
            directive.delete()


def _repoint(agent: Agent, old: int, new: int) -> None:
    """Replace a directive's `pk` inside stored JSON. Sessions with no transcript cannot be matched again."""

    def swapped(pks: list[int]) -> list[int]:
        return [new if pk == old else pk for pk in pks]

    placements = Placement.objects.filter(kind__agent=agent)
    placements.filter(nearest=old).update(nearest=new)
    for placement in placements:
        placement.served = [[*swapped([pk]), why] for pk, why in placement.served]
        if said := placement.by_model:
            said["served"] = swapped(said["served"])
        placement.save(update_fields=["served", "by_model"])
    for one in agent.directive_sets.all():
        one.directives = [terms | {"pk": new} if terms["pk"] == old else terms for terms in one.directives]
        one.save(update_fields=["directives"])
    for score in Score.objects.filter(agent=agent).exclude(decisions=[]):
        score.decisions = [[swapped(served), sure] for served, sure in score.decisions]
        score.save(update_fields=["decisions"])
    for ruling in agent.rulings.all():
        ruling.spares, ruling.overrules = swapped(ruling.spares), swapped(ruling.overrules)
        ruling.save(update_fields=["spares", "overrules"])


def _merge_tools(source: Agent, target: Agent) -> None:
    theirs = {tool.name: tool for tool in target.tools.all()}
    for tool in source.tools.filter(name__in=theirs):
        twin = theirs[tool.name]
        if not twin.role:
            twin.role, twin.ruled_by = tool.role, tool.ruled_by
            twin.save(update_fields=["role", "ruled_by"])
        _hand_over(tool, twin)
        tool.delete()


def _drop_repeated_questions(agent: Agent) -> None:
    """Delete the untouched duplicates among generated questions, keeping the first of each key."""
    questions = Question.objects.filter(review__agent=agent, review__completed_at=None).exclude(key="")
    twins = questions.filter(key=OuterRef("key")).exclude(pk=OuterRef("pk"))
    is_touched = Q(edited=True) | Q(dropped=True) | Q(answered_at__isnull=False)
    questions.filter(Exists(twins.filter(is_touched | Q(pk__lt=OuterRef("pk"))))).exclude(is_touched).delete()


def _settle_shared_ids(source: Agent, target: Agent) -> None:
    """Resolve session ids that both agents have: drop the source's plain copies, and rename the rest."""
    twin = Session.objects.filter(agent=target, external_id=OuterRef("external_id"))
    dealt_with = (
        Q(flags__decisions__isnull=False)
        | Q(flags__kind="manual")
        | Q(memberships__isnull=False)
        | Q(audits__isnull=False)
        | Q(interrogations__isnull=False)
        | Q(versions__isnull=False)
        | Q(correction__isnull=False)
    )
    # A copy is spare only if its twin still has its transcript, or the copy has lost its own too.
    same = twin.filter(fingerprint=OuterRef("fingerprint"))
    spare = Q(Exists(same.with_transcript())) | Q(Exists(same), expired_at__isnull=False)
    copies = source.sessions.filter(spare).exclude(dealt_with)
    for score in CustomScore.objects.filter(session__in=copies).select_related("session"):
        kept = target.sessions.get(external_id=score.session.external_id)
        if not kept.custom_scores.filter(name=score.name).exists():
            CustomScore.objects.filter(pk=score.pk).update(session=kept)
    copies.delete()
    for session in source.sessions.filter(Exists(twin)):
        session.sent_id = session.sent_id or session.external_id
        session.external_id = free_id([source, target], session.sent_id)
        session.save(update_fields=["external_id", "sent_id"])


def _merge_open_reviews(source: Agent, target: Agent) -> None:
    if old := source.reviews.filter(completed_at=None).first():
        kept = open_review(target)
        kept.notes = "\n\n".join(filter(None, (kept.notes, old.notes)))
        kept.feedback = "\n\n".join(filter(None, (kept.feedback, old.feedback)))
        kept.save()
        _hand_over(old, kept)
        old.delete()
