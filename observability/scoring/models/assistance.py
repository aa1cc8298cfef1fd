"""What scoring knows of model assistance: whether it is on, what is in doubt, and what a model has said."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from agents.models import Agent, Session
from directives.models import Directive
from observability.leases import Leased


class Assistance(Leased):
    """The installation's one switch for model assistance, and the lease of the one worker that asks."""

    on = models.BooleanField(default=False)
    # After an outage, or with the budget spent.
    paused_until = models.DateTimeField(null=True)
    pause_cause = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Assistance, {'on' if self.on else 'off'}"

    @classmethod
    def current(cls) -> "Assistance":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def is_paused(self) -> bool:
        return self.paused_until is not None and self.paused_until > timezone.now()

    @property
    def agents(self) -> models.QuerySet[Agent]:
        """The agents for which assistance is on."""
        return Agent.objects.filter(exclusions=None) if self.on else Agent.objects.none()


class Exclusion(models.Model):
    """Assistance sends nothing of this agent. A merge hands the row on, so the whole is then left out."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="exclusions")

    def __str__(self) -> str:
        return f"Agent {self.agent_id} is left out"


class Referral(models.Model):
    """A session that is, or was, put to a model."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="referral")
    # Of the session as it was last scored.
    fingerprint = models.CharField(max_length=64)
    # As `analysis.second_opinion` has them. Null where nothing is left to ask.
    doubts = models.JSONField(null=True)
    opinion = models.JSONField(default=dict)
    # Since when its doubtful flags have been kept back.
    holding_since = models.DateTimeField(null=True)
    # It was referred at its first scoring, so the flags that follow may still alert.
    fresh = models.BooleanField(default=False)
    # Some reply about it was of no use.
    unanswered = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["holding_since"], condition=Q(doubts__isnull=False), name="open_referrals")
        ]

    def __str__(self) -> str:
        return f"Referral of session {self.pk}"


class ModelDraft(models.Model):
    """What a model made of one wording of a directive. Only a manager's approval changes the directive."""

    directive = models.ForeignKey(Directive, models.CASCADE, related_name="model_drafts")
    command = models.TextField()
    # The `pk` of the newest tool that it was shown.
    last_tool = models.BigIntegerField(default=0)
    # The changes that it proposes, as `Terms.changed` takes them. Null if it gave no answer.
    changes = models.JSONField(null=True)
    # As in `Scopes`.
    scope = models.JSONField(default=list)
    declined = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"A model's draft of “{self.command}”"
