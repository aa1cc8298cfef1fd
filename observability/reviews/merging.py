"""Making one agent of two. It lives here because it moves rows of every package before this one."""

from django.db import transaction
from django.db.models import Exists, ManyToOneRel, OuterRef, Q

from agents.fields import MAX_ID_LENGTH
from agents.models import Agent, Session
from agents.rescoring import rescore
from agents.roster import lock_agents
from agents.signals import agents_being_merged
from observability.reviews.models import open_review
from observability.scoring.models import Checkpoint, Score


@transaction.atomic
def merge_agents(source: Agent, target: Agent) -> None:
    """`target` takes all that `source` has, its names and tokens too, and keeps its own settings."""
    agents_being_merged.send(Agent, source=source, target=target)
    lock_agents([source.pk, target.pk])
    _settle_shared_ids(source, target)
    _merge_open_reviews(source, target)
    source.work_kinds.filter(topic__in=target.work_kinds.values("topic")).delete()
    Checkpoint.objects.filter(agent__in=[source, target]).delete()
    for relation in Agent._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and relation.multiple:
            rows = relation.field.model._base_manager
            rows.filter(**{relation.field.name: source}).update(**{relation.field.name: target})
    source.delete()
    Score.objects.filter(agent=target).update(replay_due=True)
    rescore(Session.objects.filter(agent=target))


def _settle_shared_ids(source: Agent, target: Agent) -> None:
    """A session that both have is kept once, unless a manager has dealt with this copy or it differs."""
    twin = Session.objects.filter(agent=target, external_id=OuterRef("external_id"))
    dealt_with = (
        Q(flags__decisions__isnull=False)
        | Q(flags__kind="manual")
        | Q(memberships__isnull=False)
        | Q(audits__isnull=False)
        | Q(interrogations__isnull=False)
    )
    # Only for a copy that still has its transcript, or one that has lost its own too.
    same = twin.filter(fingerprint=OuterRef("fingerprint"))
    spare = Q(Exists(same.with_transcript())) | Q(Exists(same), expired_at__isnull=False)
    source.sessions.filter(spare).exclude(dealt_with).delete()
    for session in source.sessions.filter(Exists(twin)):
        suffix = f" (merged {session.pk})"
        session.external_id = session.external_id[: MAX_ID_LENGTH - len(suffix)] + suffix
        session.save(update_fields=["external_id"])


def _merge_open_reviews(source: Agent, target: Agent) -> None:
    if old := source.reviews.filter(completed_at=None).first():
        kept = open_review(target)
        kept.notes = "\n\n".join(filter(None, (kept.notes, old.notes)))
        kept.feedback = "\n\n".join(filter(None, (kept.feedback, old.feedback)))
        kept.save()
        old.questions.update(review=kept)
        old.answers.update(answered_in=kept)
        old.follow_ups.update(review=kept)
        old.attachments.exclude(interrogation__attachments__review=kept).update(review=kept)
        old.delete()
