from django.db import models
from django.urls import reverse
from django.utils import timezone

from agents.models import Agent, Session
from observability.analysis.flags import SEVERITIES
from observability.interrogations.models import Interrogation


class Audit(models.Model):
    """A dated investigation of one agent's symptoms."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="audits")
    title = models.CharField(max_length=200)
    report = models.TextField("Symptoms reported", blank=True)
    # The symptoms that can be counted in sessions, as names for `reviews.queries.sessions_about`.
    symptoms = models.JSONField(default=list)
    evidence = models.ManyToManyField(Session, related_name="audits")
    interrogations = models.ManyToManyField(Interrogation, related_name="audits")
    author = models.TextField()
    opened_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("audit", args=[self.pk])

    @property
    def status(self) -> str:
        states = {cause.state for cause in self.causes.all()}
        if RootCause.State.REOPENED in states:
            return "Reopened"
        if RootCause.State.PLANNED in states:
            return "Fixes to do"
        return "Nothing left to do" if states else "Investigating"


class RootCause(models.Model):
    """One cause that an audit found, and its fix."""

    class State(models.TextChoices):
        PLANNED = "planned", "To do"
        APPLIED = "applied"
        DEFERRED = "deferred"
        REOPENED = "reopened", "Came back"

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="causes")
    number = models.PositiveIntegerField()
    title = models.CharField("Cause", max_length=300)
    severity = models.CharField(
        max_length=10, choices=[(name, name.title()) for name in SEVERITIES], default="medium"
    )
    place = models.TextField("Place in the code or prompt", blank=True)
    fix = models.TextField(blank=True)
    symptom = models.TextField(blank=True)
    evidence = models.ManyToManyField(Session, related_name="root_causes", blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.PLANNED)
    applied_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("audit", "number", name="one_cause_per_number")]

    def __str__(self) -> str:
        return f"RC-{self.number}"
