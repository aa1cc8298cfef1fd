"""What has been asked of models. These rows are the queue, the cache and the account of spending."""

from django.db import models
from django.db.models import Q

from observability.judges.models.judges import Judge
from observability.leases import Leased
from observability.llm.costs import BATCH_SHARE


class Batch(models.Model):
    """Calls that a provider has accepted, and whose results are still to be fetched."""

    model = models.CharField(max_length=200)
    provider_id = models.TextField()
    submitted_at = models.DateTimeField(auto_now_add=True)
    look_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.provider_id


class CallQuerySet(models.QuerySet["Call"]):
    def unfinished(self) -> "CallQuerySet":
        return self.filter(state__in=(Call.State.WAITING, Call.State.RUNNING, Call.State.BATCHED))

    def put_back(self) -> None:
        """Those that were begun wait again, as if they had not been."""
        self.filter(state=Call.State.RUNNING).update(state=Call.State.WAITING, started_at=None, cost_usd=None)


class Call(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        BATCHED = "batched"
        ANSWERED = "answered"
        FAILED = "failed"

    # Of the prompt and the model.
    digest = models.CharField(max_length=64)
    # False once it has failed or has been asked again. It then stays for what it cost.
    reusable = models.BooleanField(default=True)
    # Its reply gave no verdict.
    unreadable = models.BooleanField(default=False)
    # Whose budget pays.
    judge = models.ForeignKey(Judge, models.SET_NULL, null=True, related_name="calls", db_index=False)
    model = models.CharField(max_length=200)
    # Dropped when the call ends: the session holds the same text.
    prompt = models.JSONField(null=True)
    # If asked live. Null for a model with no known price.
    estimate_usd = models.FloatField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="calls")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)

    reply = models.JSONField(null=True)
    error = models.TextField(blank=True)
    # The estimate while it is under way, and if it may be billed though no reply came.
    cost_usd = models.FloatField(null=True)

    objects = CallQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("digest", condition=Q(reusable=True), name="one_call_per_input")
        ]
        indexes = [models.Index(fields=["state"]), models.Index(fields=["judge", "started_at"])]

    def __str__(self) -> str:
        return f"Call {self.pk} to {self.model}"

    @property
    def finished(self) -> bool:
        return self.state in (self.State.ANSWERED, self.State.FAILED)

    def expected_usd(self, *, by_batch: bool) -> float | None:
        return self.estimate_usd * BATCH_SHARE if by_batch and self.estimate_usd else self.estimate_usd


class CallLease(Leased):
    """The lease of the one worker that is calling models. There is one row."""

    def __str__(self) -> str:
        return f"Lease on calls, held by {self.holder}"
