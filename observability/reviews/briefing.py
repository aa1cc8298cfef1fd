"""What an agent is told: its directives, its manager's feedback, and the questions put to it."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agents.actions import lock_agents, rescore
from agents.models import Agent, Session
from agents.text import shorten
from agents.text.values import fingerprint
from directives.models import Directive, Ruling
from directives.terms import day_meant
from observability.accounts.activity import Actor, Topic, log_activity
from observability.analysis.conduct.check import as_quoted, quote
from observability.results.targets import TargetStatus, target_statuses
from observability.reviews.models import Delivery, FollowUp, Question
from observability.reviews.questions import open_questions
from observability.scoring.placements import PlacementResolver

REVIEWS_REMEMBERED = 3
APPROVALS_REMEMBERED = 5


@dataclass(frozen=True)
class Feedback:
    """One thing that a manager has to tell an agent."""

    kind: str
    text: str


@dataclass(frozen=True)
class Briefing:
    """All that one agent is to be told now."""

    agent: Agent
    directives: list[Directive]
    feedback: list[Feedback]
    questions: list[Question]
    stops: list[Ruling]
    follow_ups: list[FollowUp]
    targets: dict[Directive, TargetStatus]

    @property
    def text(self) -> str:
        """The briefing as text, ready for a system prompt."""
        ranked = sorted(self.directives, key=lambda one: ["high", "normal", "low"].index(one.priority))
        sections = {
            "Your directives:": [_directive_line(one) for one in ranked if one.kind == Directive.Kind.DO],
            "Rules that you must keep:": [one.command for one in ranked if one.kind == Directive.Kind.AVOID],
            "Your targets:": [
                _directive_line(one) + _progress(self.targets.get(one))
                for one in ranked
                if one.kind == Directive.Kind.TARGET
            ],
            "From your manager:": [one.text for one in self.feedback],
            "Your manager's questions, to answer by number:": [
                f"[{one.pk}] {one.text}" for one in self.questions
            ],
        }
        parts = (
            "\n".join([heading, *(f"- {' '.join(line.split())}" for line in lines)])
            for heading, lines in sections.items()
            if lines
        )
        return "\n\n".join(parts) or "Your manager has given you no directives yet."

    @property
    def digest(self) -> str:
        """A hash of the text, without the targets' progress, which every session moves."""
        return fingerprint(replace(self, targets={}).text)

    @property
    def orders_digest(self) -> str:
        """The digest without the questions, which leave the text as they are answered."""
        return replace(self, questions=[]).digest

    @cached_property
    def delivery(self) -> Delivery | None:
        return Delivery.objects.filter(agent=self.agent).first()

    @property
    def delivered(self) -> bool:
        current = self.delivery is not None and self.delivery.digest == self.orders_digest
        return current and all(question.delivered_at for question in self.questions)


def _directive_line(directive: Directive) -> str:
    notes = [] if directive.priority == Directive.Priority.NORMAL else [f"{directive.priority} priority"]
    if due_at := directive.due_at:
        notes.append(f"due {day_meant(due_at) or format(due_at, '%Y-%m-%d %H:%M UTC')}")
    return f"{directive.command} ({', '.join(notes)})" if notes else directive.command


def _progress(status: TargetStatus | None) -> str:
    if status is None or status.met is None:
        return ""
    return f" [last 7 days: {status.now}, {status.badge[0].lower()}]"


def briefing_for(agent: Agent) -> Briefing:
    asked = agent.rulings.latest_of_each_kind().filter(choice=Ruling.Choice.STOP).select_related("kind")
    # Once a directive covers such work, asking the agent to stop would contradict that directive.
    today = PlacementResolver(agent.pk).today(ruling.kind_id for ruling in asked) if asked else {}
    stops = [ruling for ruling in asked if not today[ruling.kind_id].served]
    # Leave out a manager's own to-dos. The other follow-ups wait until the 1:1 is completed.
    for_agent = Q(owner=None) | ~Q(kind=None, flag_kind="")
    agreed = agent.follow_ups.filter(
        for_agent, closed_at=None, ruling=None, review__completed_at__isnull=False
    )
    follow_ups = list(agreed.order_by("pk"))
    said = agent.reviews.completed().values_list("feedback", flat=True)[:REVIEWS_REMEMBERED]
    feedback = [
        *(Feedback("stop", _stop_line(ruling)) for ruling in stops),
        *(Feedback("follow_up", f"{one.text} (by {one.due_on})") for one in follow_ups),
        *(Feedback("review", text) for text in said if text),
        *(Feedback("approval", _approval_line(one)) for one in _approved(agent)),
    ]
    directives = list(agent.directives.in_force().order_by("pk"))
    return Briefing(
        agent,
        directives,
        feedback,
        open_questions(agent),
        stops,
        follow_ups,
        target_statuses(directives, weeks=1),
    )


def _approved(agent: Agent) -> list[Question]:
    """The approved answers of the open 1:1 and of the last one, and the latest few in any case."""
    approved = (
        Question.objects.filter(answered_in__agent=agent).exclude(approved_by="").order_by("-approved_at")
    )
    last = agent.reviews.completed().values("pk")[:1]
    recent = Q(answered_in__completed_at=None) | Q(answered_in=last)
    return list(approved.filter(recent | Q(pk__in=approved.values("pk")[:APPROVALS_REMEMBERED])))


def _stop_line(ruling: Ruling) -> str:
    done = ruling.kind.work.filter(session__expired_at=None).order_by("started_at", "session", "pk")
    example = "".join(f", such as {quote(text, 160)}" for text in done.values_list("text", flat=True)[:1])
    return f"Stop this work, which no directive covers: {ruling.kind}{example}."


def _approval_line(question: Question) -> str:
    asked, said = as_quoted(shorten(question.text, 160)), as_quoted(shorten(question.answer, 600))
    return f"Asked “{asked}”, you said “{said}”. This is approved."


@transaction.atomic
def record_delivery(briefing: Briefing, *, marked_by: Actor | None = None) -> None:
    """Record that a briefing reached the agent: it fetched it, or a manager says so."""
    lock_agents([briefing.agent.pk])
    now = timezone.now()
    how = {"marked_at": now, "marked_by": str(marked_by)} if marked_by else {"fetched_at": now}
    Delivery.objects.update_or_create({"digest": briefing.orders_digest, **how}, agent=briefing.agent)
    for question in briefing.questions:
        if question.delivered_at is None:
            Question.objects.filter(pk=question.pk, text=question.text).update(delivered_at=now)
    agreed = Q(pk__in=[one.pk for one in briefing.follow_ups]) | Q(ruling__in=briefing.stops)
    FollowUp.objects.filter(agreed, delivered_at=None).update(delivered_at=now)
    if Ruling.objects.filter(pk__in=[one.pk for one in briefing.stops], delivered_at=None).update(
        delivered_at=now
    ):
        # There are such sessions only if the agent's clock is ahead of ours.
        rescore(Session.objects.filter(agent=briefing.agent, started_at__gte=now))
    if marked_by:
        what = f"marked the briefing of {briefing.agent} as delivered"
        log_activity(marked_by, what, Topic.REVIEWS, briefing.agent)
