from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from agents.models import Agent, Session
from directives.models import Ruling, WorkKind
from observability.reviews.minutes import QuestionRecord

if TYPE_CHECKING:
    from observability.reviews.findings import Findings


class ReviewQuerySet(models.QuerySet["Review"]):
    def completed(self) -> "ReviewQuerySet":
        return self.filter(completed_at__isnull=False).order_by("-completed_at", "-pk")


class Review(models.Model):
    """A 1:1. Completing it freezes its findings, its minutes and its sessions."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="reviews")
    notes = models.TextField(blank=True)
    # Notes stay with managers; feedback goes to the agent once the 1:1 is completed.
    feedback = models.TextField(blank=True)
    prepared_at = models.DateTimeField(null=True)
    findings = models.JSONField(null=True)
    minutes = models.JSONField(null=True)
    completed_at = models.DateTimeField(null=True)
    completed_by = models.TextField(blank=True)
    # The agent's name when it was completed.
    agent_name = models.TextField(blank=True)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("agent", condition=Q(completed_at=None), name="one_open_review_per_agent")
        ]

    def __str__(self) -> str:
        return f"1:1 with {self.agent_name or self.agent}"

    def get_absolute_url(self) -> str:
        if self.completed_at:
            return reverse("completed-review", args=[self.pk])
        return reverse("review", args=[self.agent.slug])

    @cached_property
    def frozen_findings(self) -> "Findings":
        from observability.reviews.findings import Findings  # It builds queries, so needs every model.

        return Findings.model_validate(self.findings)

    @cached_property
    def sessions_gone(self) -> int:
        """How many of a completed 1:1's sessions were since erased, or found to be part of another."""
        return max(0, self.frozen_findings.sessions - self.memberships.count())


def open_review(agent: Agent) -> Review:
    return Review.objects.get_or_create(agent=agent, completed_at=None)[0]


class Membership(models.Model):
    """Records that a session was part of a completed 1:1."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="memberships")
    session = models.ForeignKey(Session, models.CASCADE, related_name="memberships")
    # False once the session has been replaced.
    current = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"Session {self.session_id} in review {self.review_id}"


class Evidence(models.Model):
    """A session behind one count of a completed 1:1, kept so that rescoring cannot change the list."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="evidence")
    about = models.TextField()
    session = models.ForeignKey(Session, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Session {self.session_id} shows {self.about}"


class Question(models.Model):
    """A question put to an agent in a 1:1, and its answer."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="questions")
    # What a generated question is about; blank for a manager's own.
    key = models.TextField(blank=True)
    place = models.PositiveSmallIntegerField(default=1000)
    text = models.TextField()
    edited = models.BooleanField(default=False)
    dropped = models.BooleanField(default=False)
    # It is about work that this ruling has since approved, and so is not asked.
    settled_by = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="questions")
    delivered_at = models.DateTimeField(null=True)

    answer = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True)
    answered_in = models.ForeignKey(Review, models.CASCADE, null=True, related_name="answers")
    approved_by = models.TextField(blank=True)
    approved_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.text

    def as_asked(self, shown_in: Review) -> QuestionRecord:
        return QuestionRecord(
            pk=self.pk,
            key=self.key,
            text=self.text,
            delivered=bool(self.delivered_at or self.answered_at),
            answer=self.answer,
            answered_at=self.answered_at,
            approved_by=self.approved_by,
            late=self.review_id != shown_in.pk,
        )


class FollowUp(models.Model):
    """Something agreed in a 1:1 or by a ruling, with an owner and a due date."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="follow_ups")
    review = models.ForeignKey(Review, models.CASCADE, null=True, related_name="follow_ups")
    text = models.TextField()
    # Null where the follow-up is the agent's own.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="follow_ups")
    due_on = models.DateField()
    # What should stop, if it can be seen in sessions: a kind of work, or a kind of flag.
    kind = models.ForeignKey(WorkKind, models.CASCADE, null=True, related_name="follow_ups")
    flag_kind = models.CharField(max_length=30, blank=True)
    ruling = models.ForeignKey(Ruling, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    delivered_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.text

    @property
    def about(self) -> str:
        return (
            f"work:{self.kind_id}" if self.kind_id else f"flagged:{self.flag_kind}" if self.flag_kind else ""
        )


class Delivery(models.Model):
    """When an agent's briefing last reached it."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="delivery")
    # A hash of the text that was delivered, to tell whether the briefing has changed since.
    digest = models.CharField(max_length=64)
    fetched_at = models.DateTimeField(null=True)
    marked_at = models.DateTimeField(null=True)
    marked_by = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Delivery to agent {self.pk}"
