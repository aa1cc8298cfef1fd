"""The tables of the tallies and comparisons, which spare pages from adding up sessions one by one."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from agents.fields import MAX_SCORE_NAME_LENGTH
from agents.models import Agent


class Daily(models.Model):
    """A row of one of `results.tallies`, for an agent's sessions that started on one day in UTC.

    Its other keys are plain numbers, since a day's rows are only ever replaced whole.
    """

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    sessions = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["agent", "day"])]

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} of agent {self.agent_id} on {self.day}"


class TotalsFields(Daily):
    """The columns of `totals.Totals`."""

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

    class Meta(Daily.Meta):
        abstract = True


class DailyTotal(TotalsFields):
    # Set by any change to those sessions. Until a worker has counted again, readers count for themselves.
    stale_since = models.DateTimeField(null=True)
    # Stale, but the change has been carried over to its rows, so readers can use them meanwhile.
    adjusted = models.BooleanField(default=False)
    # Its rows have been moved ahead of its sessions, which are being settled. See `adjustments.estimate`.
    estimated = models.BooleanField(default=False)
    # When a worker last turned to it, or else when it was made.
    counted_at = models.DateTimeField(default=timezone.now)

    scored = models.PositiveIntegerField(default=0)
    unmatched = models.PositiveIntegerField(default=0)
    unsure = models.PositiveIntegerField(default=0)
    unassessed = models.PositiveIntegerField(default=0)
    empty = models.PositiveIntegerField(default=0)
    flagged = models.PositiveIntegerField(default=0)
    reviewed = models.PositiveIntegerField(default=0)
    first_at = models.DateTimeField(null=True)
    last_at = models.DateTimeField(null=True)
    first_alarm = models.DateTimeField(null=True)
    last_alarm = models.DateTimeField(null=True)

    UNUSABLE = Q(stale_since__isnull=False, adjusted=False)

    class Meta:
        constraints = [models.UniqueConstraint("agent", "day", name="one_total_per_day")]
        indexes = [
            models.Index(fields=["stale_since"], condition=Q(stale_since__isnull=False), name="stale_totals")
        ]

    @classmethod
    def is_unreviewed(cls) -> Q:
        """A filter for `Daily` rows of days from which no completed 1:1 holds a session."""
        same = {name: models.OuterRef(name) for name in ("agent", "day")}
        return ~Q(models.Exists(cls.objects.filter(**same, reviewed__gt=0)))


class QuarterTotal(TotalsFields):
    """Totals for a quarter of an hour. Charts add these up into the days of the viewer's time zone."""

    quarter = models.DateTimeField()
    drift = models.FloatField(null=True)


class ScoreTotal(Daily):
    quarter = models.DateTimeField()
    name = models.CharField(max_length=MAX_SCORE_NAME_LENGTH)
    amount = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    yes_or_no = models.PositiveIntegerField()
    others = models.PositiveIntegerField()


class ResultsFields(Daily):
    directive = models.BigIntegerField(null=True)
    last_at = models.DateTimeField()
    cost = models.FloatField(null=True)
    cost_of_ended = models.FloatField(null=True)
    done = models.PositiveIntegerField()
    priced_done = models.PositiveIntegerField()
    ended = models.PositiveIntegerField()
    pushed_back = models.PositiveIntegerField()
    heard = models.PositiveIntegerField()

    class Meta(Daily.Meta):
        abstract = True


class CoverageTotal(ResultsFields):
    pass


class WorkTotal(ResultsFields):
    status = models.CharField(max_length=10)
    kind = models.BigIntegerField(null=True)
    placement = models.BigIntegerField(null=True)
    ruling = models.BigIntegerField(null=True)
    outcomes = models.PositiveIntegerField()
    asked = models.PositiveIntegerField()
    unasked = models.PositiveIntegerField()
    first_at = models.DateTimeField()
    forbidden = models.PositiveIntegerField()
    last_breach = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["agent", "day"]),
            models.Index(fields=["status", "agent", "day", "kind", "sessions"]),
        ]


class RuleTotal(Daily):
    directive = models.BigIntegerField()
    by_reports = models.PositiveIntegerField()


class BreachTotal(Daily):
    directive = models.BigIntegerField()


class FlagTotal(Daily):
    # Its state or, if it is no longer raised, "resent" or "withdrawn".
    standing = models.CharField(max_length=10)
    kind = models.CharField(max_length=30)
    work_kind = models.BigIntegerField()
    flags = models.PositiveIntegerField()
    # Flags that are their session's first of that kind: these count sessions across states.
    firsts = models.PositiveIntegerField()
    exact = models.PositiveIntegerField()
    by_words = models.PositiveIntegerField()
    worst = models.PositiveSmallIntegerField()
    newest = models.BigIntegerField()
    last_at = models.DateTimeField()


class Better(models.TextChoices):
    """Which way a score is better."""

    HIGHER = "higher"
    LOWER = "lower"


class ScoreDirection(models.Model):
    """A manager's word on which way a score is better, for every agent that has one of that name."""

    name = models.CharField(max_length=MAX_SCORE_NAME_LENGTH, unique=True)
    better = models.CharField(max_length=6, choices=Better)

    def __str__(self) -> str:
        return f"{self.better} is better for the score “{self.name}”"


class Comparison(models.Model):
    """An agent's sessions since some moment, against those before it. `ComparisonRecord` words it."""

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
