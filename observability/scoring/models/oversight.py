"""How an agent is checked: its manager's settings, its rules, and model assistance."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from agents.models import Agent, Session, Tool
from agents.tools import Toolbox
from directives.models import Directive
from observability.analysis.conduct import Allowances
from observability.leases import Leased


class NewNormal(models.Model):
    """A point at which an agent's drift baseline starts again, since a manager accepted the change."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="new_normals")
    started_at = models.DateTimeField()
    # Only a tie-break among sessions with one start time, so it outlives the session.
    session_pk = models.BigIntegerField()
    author = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"New normal accepted by {self.author}"


class Oversight(models.Model):
    """How a manager wants one agent checked. An agent with no row has these defaults."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="oversight")
    requests_count = models.BooleanField(default=False)
    checks_off = models.JSONField(default=list)
    allowed_tools = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Oversight of agent {self.pk}"

    def allowances(self, tools: Toolbox) -> Allowances:
        return Allowances(frozenset(self.checks_off), frozenset(self.allowed_tools), tools)


class Preview(models.Model):
    """Directives still being written, to be tried by a worker on recent outcomes."""

    # [{"agent", "command", "kind", "rule"}], and the directive that is being edited, if any.
    drafts = models.JSONField()
    editing = models.ForeignKey(Directive, models.CASCADE, null=True, related_name="+")
    result = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Preview {self.pk}"


class ToolSample(models.Model):
    """A `directives.rules.catalogue.CatalogueSample`, as a row. It goes with its session's transcript."""

    tool = models.ForeignKey(Tool, models.CASCADE, related_name="samples")
    session = models.ForeignKey(Session, models.CASCADE, related_name="tool_samples")
    arguments = models.JSONField()
    words = models.JSONField()

    def __str__(self) -> str:
        return f"Tool {self.tool_id} in session {self.session_id}"


class Draft(models.Model):
    """The exact form that a worker drafted from a rule's wording, where its manager gave none."""

    directive = models.ForeignKey(Directive, models.CASCADE, related_name="drafts")
    command = models.TextField()
    # Null where nothing was sure.
    form = models.JSONField(null=True)
    # Where a manager might start from then.
    likeliest_tool = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Draft of “{self.command}”"


class RuleUse(models.Model):
    """A record that a rule applied in a session, whether it was kept or broken."""

    class By(models.TextChoices):
        CALLS = "calls"
        REPORTS = "reports"
        JUDGE = "judge"
        MODEL = "model"

    session = models.ForeignKey(Session, models.CASCADE, related_name="rule_uses")
    directive = models.ForeignKey(Directive, models.CASCADE, related_name="uses")
    by = models.CharField(max_length=10, choices=By)

    def __str__(self) -> str:
        return f"Rule {self.directive_id} applied in session {self.session_id}"


class Refusal(models.Model):
    """A call that the guard blocked under a rule."""

    directive = models.ForeignKey(Directive, models.CASCADE, related_name="refusals")
    at = models.DateTimeField(auto_now_add=True)
    call = models.TextField(blank=True)
    # It stands in the reason that the agent was given, by which scoring finds the call in its session.
    reference = models.CharField(max_length=16, db_index=True)
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="refusals")
    message = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"Refusal {self.reference}"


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
    """An agent that is excluded from assistance. After a merge, the merged agent is excluded too."""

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
    """A model's reading of a directive's wording. Only a manager's approval changes the directive."""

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
