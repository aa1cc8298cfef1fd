"""What is stored so that no page need add up sessions one by one."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from agents.fields import MAX_SCORE_NAME_LENGTH
from agents.models import Agent


class DailyTotal(models.Model):
    """The `totals.Totals` of an agent's sessions that started on one day in UTC."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="daily_totals", db_index=False)
    day = models.DateField()
    # Set by any change to those sessions. Until a worker has counted again, readers count for themselves.
    stale_since = models.DateTimeField(null=True)
    # When a worker last turned to it, or else when it was made.
    counted_at = models.DateTimeField(default=timezone.now)

    sessions = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    declined = models.PositiveIntegerField(default=0)
    handed_over = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    pushback = models.PositiveIntegerField(default=0)
    no_pushback = models.PositiveIntegerField(default=0)
    outcomes = models.PositiveIntegerField(default=0)
    served = models.PositiveIntegerField(default=0)
    priced = models.PositiveIntegerField(default=0)
    priced_done = models.PositiveIntegerField(default=0)
    cost = models.FloatField(default=0)
    cost_of_ended = models.FloatField(default=0)
    unassigned_cost = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("agent", "day", name="one_total_per_day")]
        indexes = [
            models.Index(fields=["stale_since"], condition=Q(stale_since__isnull=False), name="stale_totals")
        ]

    def __str__(self) -> str:
        return f"Totals of agent {self.agent_id} on {self.day}"


class Better(models.TextChoices):
    HIGHER = "higher"
    LOWER = "lower"


class ScoreDirection(models.Model):
    """A manager's word on which way a score is better, for every agent that has one of that name."""

    name = models.CharField(max_length=MAX_SCORE_NAME_LENGTH, unique=True)
    better = models.CharField(max_length=6, choices=Better)

    def __str__(self) -> str:
        return f"{self.better} is better for the score “{self.name}”"


class Comparison(models.Model):
    """An agent's sessions since some moment, against those before it. `records.Compared` words it."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="comparisons", db_index=False)
    # The sides run from `start` up to `at`, and from there up to `end`.
    start = models.DateTimeField()
    at = models.DateTimeField()
    end = models.DateTimeField()
    # [[what, old, new]], and empty where no cause is known.
    changes = models.JSONField()
    verdict = models.CharField(max_length=10)
    # A busy agent is compared by a sample of its sessions.
    one_in = models.PositiveIntegerField(default=1)
    sessions_before = models.PositiveIntegerField()
    sessions_after = models.PositiveIntegerField()
    differences = models.JSONField()

    class Meta:
        ordering = ["at"]
        indexes = [models.Index(fields=["agent", "at"])]

    def __str__(self) -> str:
        return f"Agent {self.agent_id} before and after {self.at:%Y-%m-%d}"
