"""Managers' actions on model assistance."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from agents.actions import lock_agents, rescore
from agents.models import Agent, Message, Session, SessionQuerySet, Tool
from agents.safeguards.models import redactor_in_force
from agents.text import shorten
from agents.text.english import listed
from directives.models import Directive
from observability.accounts.activity import Author, Topic, log_activity, quoted
from observability.analysis.second_opinion import DOUBTFUL_KINDS, SecondOpinion
from observability.assistance.backlog import formless_directives
from observability.assistance.models import Exchange, Policy
from observability.assistance.questions.directives import MAX_POLICY_LENGTH
from observability.assistance.tasks import release_flags
from observability.scoring.models import Assistance, Exclusion, Flag, ModelDraft, Placement, Referral
from observability.scoring.query_plans import unindexed
from observability.scoring.referrals import RECENT


@transaction.atomic
def switch(*, on: bool, left_out: Collection[Agent], by: Author) -> None:
    """Switch assistance on or off. What a model has already said stands either way."""
    lock_agents(Agent.objects.values_list("pk", flat=True))
    before = set(Assistance.current().agents)
    Assistance.objects.update_or_create({"on": on, "paused_until": None}, pk=1)
    Exclusion.objects.all().delete()
    Exclusion.objects.bulk_create(Exclusion(agent=agent) for agent in left_out)
    rescore(in_doubt().filter(agent__in=set(Assistance.current().agents) - before))
    release_flags()
    but = (
        f", leaving out {shorten(listed([agent.name for agent in left_out]), 300)}" if on and left_out else ""
    )
    log_activity(by, f"switched model assistance {'on' if on else 'off'}{but}")


def in_doubt() -> SessionQuerySet:
    """The recent sessions that a model may have something to say about."""
    flagged = Flag.objects.filter(unindexed(raised=True, state=Flag.State.OPEN), kind__in=DOUBTFUL_KINDS)
    doubtful = Q(score__details__result__is_doubtful=True) | Q(Exists(flagged.filter(session=OuterRef("pk"))))
    doubtful |= Q(agent__in=formless_directives().filter(kind=Directive.Kind.AVOID).values("agent"))
    return Session.objects.with_transcript().filter(doubtful, received_at__gt=timezone.now() - RECENT)


@transaction.atomic
def ask_again(*, by: Author) -> None:
    """End any pause, and reopen what got no usable answer."""
    lock_agents(Agent.objects.values_list("pk", flat=True))
    Assistance.objects.update(paused_until=None)
    Exchange.objects.exclude(fault="").delete()
    Tool.objects.filter(role_by_model="").update(role_by_model=None)
    Placement.objects.filter(by_model={}).update(by_model=None)
    ModelDraft.objects.filter(changes__isnull=True).delete()
    unanswered = Referral.objects.filter(unanswered=True)
    rescore(Session.objects.filter(pk__in=unanswered.values("pk")))
    for referral in unanswered:
        referral.opinion = SecondOpinion.model_validate(referral.opinion).answered().model_dump()
        referral.unanswered = False
        referral.save()
    log_activity(by, "had the model asked again for what it left unanswered")


@transaction.atomic
def decline_draft(draft: ModelDraft, *, by: Author) -> None:
    """Decline a model's draft of a directive. The draft's scope goes too, so every session is then read."""
    agent = draft.directive.agent
    lock_agents([agent.pk])
    ModelDraft.objects.filter(pk=draft.pk).update(declined=True, scope=[])
    if draft.scope:
        rescore(in_doubt().filter(agent=agent))
    what = f"declined a model's draft of the directive {quoted(draft.directive)} of {agent}"
    log_activity(by, what, Topic.DIRECTIVES, agent=agent)


def cleared_flags(session: Session) -> dict[str, str]:
    """The reasons of the flags that a model cleared, by flag key."""
    stored = Referral.objects.filter(pk=session.pk).values_list("opinion", flat=True).first()
    return SecondOpinion.model_validate(stored or {}).withdrawn


@transaction.atomic
def restore_flag(session: Session, key: str, *, by: Author) -> None:
    lock_agents([session.agent_id])
    if key in cleared_flags(session):
        referral = Referral.objects.get(pk=session.pk)
        referral.opinion["restored"].append(key)
        referral.save(update_fields=["opinion"])
        rescore(Session.objects.filter(pk=session.pk))
        what = f"brought back a flag on {session.agent} that a model had cleared"
        log_activity(by, what, Topic.SESSIONS, link=session.get_absolute_url(), agent=session.agent)


def system_prompt_of(agent: Agent) -> Message | None:
    """The latest system prompt that an agent has sent."""
    latest = agent.sessions.with_transcript().exclude(prompt_digest="").newest_first().first()
    own = Message.objects.filter(session=latest, role__in=("system", "developer"), content__gt="")
    return own.order_by("number").first()


@transaction.atomic
def request_proposals(agent: Agent, text: str, *, session: Session | None = None, by: Author) -> None:
    lock_agents([agent.pk])
    Policy.objects.filter(agent=agent).delete()
    Policy.objects.create(
        agent=agent, session=session, text=redactor_in_force().text(text[:MAX_POLICY_LENGTH])
    )
    Assistance.objects.update(paused_until=None)  # Someone is waiting, so it is worth another try.
    log_activity(by, f"asked a model to propose directives for {agent}", Topic.DIRECTIVES, agent=agent)
