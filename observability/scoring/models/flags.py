"""Flags, and what managers decided about them."""

from django.db import models
from django.db.models import Q

from agents.models import Agent, Session
from directives.models import Directive
from observability.analysis.flags import KINDS, SEVERITIES


class FlagQuerySet(models.QuerySet["Flag"]):
    def not_withdrawn(self) -> "FlagQuerySet":
        """A flag is withdrawn when it is no longer raised, and was never decided."""
        return self.filter(Q(raised=True) | ~Q(state=Flag.State.OPEN))

    def upheld(self) -> "FlagQuerySet":
        """Open or confirmed: those that count against an agent."""
        return self.filter(Q(raised=True, state=Flag.State.OPEN) | Q(state=Flag.State.CONFIRMED))

    def resent_away(self) -> "FlagQuerySet":
        """Withdrawn, before anyone ruled, by the session being sent again with other text."""
        cited = EarlierText.objects.filter(flag=models.OuterRef("pk"))
        return self.filter(models.Exists(cited), raised=False, state=Flag.State.OPEN)

    def open(self) -> "FlagQuerySet":
        return self.filter(raised=True, state=Flag.State.OPEN)


class Flag(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        CONFIRMED = "confirmed"
        DISMISSED = "dismissed"

    session = models.ForeignKey(Session, models.CASCADE, related_name="flags", db_index=False)
    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=200, blank=True)
    severity = models.CharField(max_length=10, choices=[(name, name.title()) for name in SEVERITIES])
    reason = models.TextField()
    messages = models.JSONField(default=list)
    raised = models.BooleanField(default=True)
    # Those of the latest decision.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = FlagQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("session", "kind", "subject", name="one_flag_per_subject")]
        indexes = [models.Index(fields=["state", "raised"])]

    def __str__(self) -> str:
        return KINDS[self.kind].title

    @property
    def decided_by(self) -> "Triage | None":
        """The latest decision that has not been undone."""
        return next((one.triage for one in reversed(self.decisions.all()) if not one.triage.undone_at), None)

    @property
    def withdrawn(self) -> bool:
        return not self.raised and self.state == self.State.OPEN


class Breach(models.Model):
    """This flag was raised because this `avoid` directive was broken."""

    flag = models.ForeignKey(Flag, models.CASCADE, related_name="breaches")
    directive = models.ForeignKey(Directive, models.CASCADE, related_name="breaches")
    # As it was worded then.
    command = models.TextField()

    def __str__(self) -> str:
        return f"Flag {self.flag_id} broke directive {self.directive_id}"


class Triage(models.Model):
    """One act of a manager on one flag or many, which is undone as one."""

    state = models.CharField(max_length=10, choices=Flag.State)
    note = models.TextField(blank=True)
    author = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    # Set where it also decides future flags: of this agent and kind and, unless null, this subject.
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="standing_decisions")
    kind = models.CharField(max_length=30, blank=True)
    subject = models.CharField(max_length=200, null=True)  # noqa: DJ001 - a blank subject is a subject

    def __str__(self) -> str:
        return f"{self.get_state_display()} by {self.author}"


class Decision(models.Model):
    triage = models.ForeignKey(Triage, models.CASCADE, related_name="decisions")
    flag = models.ForeignKey(Flag, models.CASCADE, related_name="decisions")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.triage)


class EarlierText(models.Model):
    """What a flag cited before its session was sent again, so that an agent cannot resend it away."""

    flag = models.ForeignKey(Flag, models.CASCADE, related_name="earlier_texts")
    reason = models.TextField()
    outcomes = models.JSONField()
    messages = models.JSONField()
    replaced_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.reason
