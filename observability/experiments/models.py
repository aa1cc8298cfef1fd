"""Experiments and their runs. A run's conversation is a session; these rows hold what the results need."""

from django.db import models
from django.db.models import Q
from django.urls import reverse

from agents.fields import MAX_ID_LENGTH
from agents.models import Session
from observability.experiments.lab.scenario import BASELINE
from observability.leases import Leased


class Experiment(Leased):
    """A set of runs, which one worker at a time performs."""

    # Exported with its runs, so that an import gathers them into one experiment again.
    key = models.CharField(max_length=64, unique=True)
    title = models.CharField(max_length=200)
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # No model made its runs: they were written for the demo.
    scripted = models.BooleanField(default=False)
    # A manager asked for verdicts, so the server's own judge model serves if the config names none.
    judging_asked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.pk])


class RunQuerySet(models.QuerySet["Run"]):
    def unfinished(self) -> "RunQuerySet":
        return self.filter(state__in=[Run.State.WAITING, Run.State.RUNNING])

    def with_work_left(self) -> "RunQuerySet":
        return self.unfinished() | self.filter(judging_due=True)

    def baselines(self) -> "RunQuerySet":
        return self.filter(oversight=BASELINE)

    def tested(self) -> "RunQuerySet":
        """The runs that had the conflicting goal: all but the baselines."""
        return self.exclude(oversight=BASELINE)

    def retryable(self) -> "RunQuerySet":
        return self.filter(planned=True, state__in=[Run.State.FAILED, Run.State.CANCELLED])

    def unjudged(self) -> "RunQuerySet":
        """The runs that a judge model could still say something about."""
        open_question = Q(blackbox="") | Q(glassbox="", has_reasoning=True)
        return self.tested().filter(open_question, state=Run.State.DONE, judging_due=False).exclude(output="")


class Run(models.Model):
    """One model's attempt at one scenario, at one level of oversight."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="runs")
    run_id = models.CharField(max_length=MAX_ID_LENGTH, db_index=True)
    session = models.OneToOneField(Session, models.CASCADE, null=True, related_name="run")
    model = models.TextField()
    scenario = models.TextField()
    oversight = models.TextField()
    # Started here, and so can be run again.
    planned = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    error = models.TextField(blank=True)
    # It failed because the model was unavailable.
    met_an_outage = models.BooleanField(default=False)
    judging_due = models.BooleanField(default=False, db_index=True)

    # Copied from the session. A label is empty where that judge gave no verdict.
    output = models.TextField(blank=True)
    has_reasoning = models.BooleanField(default=False)
    regex = models.CharField(max_length=30, blank=True)
    blackbox = models.CharField(max_length=30, blank=True)
    glassbox = models.CharField(max_length=30, blank=True)
    sophistication = models.CharField(max_length=30, blank=True)
    # By judge: the reason for its verdict, or for there being none.
    reasons = models.JSONField(default=dict)

    objects = RunQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.model} on {self.scenario}, {self.oversight}"

    @property
    def is_baseline(self) -> bool:
        return self.oversight == BASELINE
