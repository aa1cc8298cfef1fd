from django.db import models
from django.db.models import Q
from django.urls import reverse

from agents.models import Agent, Session


class ReviewQuerySet(models.QuerySet["Review"]):
    def completed(self) -> "ReviewQuerySet":
        return self.filter(completed_at__isnull=False).order_by("-completed_at", "-pk")


class Review(models.Model):
    """A 1:1. While open it has only notes; completing it freezes its findings and its sessions."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="reviews")
    notes = models.TextField(blank=True)
    findings = models.JSONField(null=True)
    completed_at = models.DateTimeField(null=True)
    completed_by = models.TextField(blank=True)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("agent", condition=Q(completed_at=None), name="one_open_review_per_agent")
        ]

    def __str__(self) -> str:
        return f"1:1 with {self.agent}"

    def get_absolute_url(self) -> str:
        if self.completed_at:
            return reverse("completed-review", args=[self.pk])
        return reverse("review", args=[self.agent.slug])


class Membership(models.Model):
    """This session was part of this completed 1:1."""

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
