"""Interrogations, their questions, and the copy of the transcript that each replays."""

import math

from django.db import models
from django.urls import reverse
from django.utils import timezone

from agents.models import Session
from observability.leases import Leased
from observability.reviews.models import Review


class Interrogation(models.Model):
    """Questions about one session, each of which the model answers knowing those before it."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="interrogations")
    # The session's fingerprint at the first question, to tell whether it has been sent again since.
    fingerprint = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Questions about “{self.session}”"

    def get_absolute_url(self) -> str:
        return reverse("interrogation", args=[self.pk])


class Memory(models.Model):
    """The transcript that the model is given: a copy, which outlasts the session being replaced.

    See `replay.Replay`.
    """

    interrogation = models.OneToOneField(
        Interrogation, models.CASCADE, primary_key=True, related_name="memory"
    )
    steps = models.JSONField()
    length = models.PositiveIntegerField()
    files = models.JSONField(null=True)
    since = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Memory of interrogation {self.pk}"


class ReplayQuestion(Leased):
    """A question for the model that replays the session. A 1:1's `Question` goes to the agent itself."""

    class State(models.TextChoices):
        WAITING = "waiting"
        ASKING = "asking"
        ANSWERED = "answered"
        FAILED = "failed"

    PENDING = (State.WAITING, State.ASKING)
    # Its worker only waits for the model, and that wait has a timeout of its own.
    stuck_after_seconds = math.inf

    interrogation = models.ForeignKey(Interrogation, models.CASCADE, related_name="questions")
    # An idempotency key issued with the form, so that a form sent twice asks once.
    ticket = models.UUIDField(unique=True)
    text = models.TextField()
    author = models.TextField()
    asked_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    error = models.TextField(blank=True)

    model = models.TextField(blank=True)
    stand_in = models.BooleanField(default=False)
    answer = models.JSONField(null=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["asked_at", "pk"]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return f"{reverse('interrogation', args=[self.interrogation_id])}#question-{self.pk}"

    @property
    def pending(self) -> bool:
        return self.state in self.PENDING


class Attachment(models.Model):
    """An interrogation that a manager brought to a 1:1."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="attachments")
    interrogation = models.ForeignKey(Interrogation, models.CASCADE, related_name="attachments")
    attached_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("review", "interrogation", name="attached_once_to_a_review")]

    def __str__(self) -> str:
        return f"Interrogation {self.interrogation_id} in review {self.review_id}"
