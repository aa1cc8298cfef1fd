"""Flags, and what managers decided about them."""

from django.db import models
from django.db.models import Case, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce

from agents.models import Agent, Session, Version
from directives.models import Directive
from observability.analysis.flags import KINDS, SEVERITIES
from observability.scoring.models.work import Work


class FlagQuerySet(models.QuerySet["Flag"]):
    def not_withdrawn(self) -> "FlagQuerySet":
        """Flags that are still raised, or were decided."""
        return self.filter(Q(raised=True) | ~Q(state=Flag.State.OPEN))

    def upheld(self) -> "FlagQuerySet":
        """Open or confirmed: those that count against an agent."""
        return self.not_withdrawn().exclude(state=Flag.State.DISMISSED)

    def open(self) -> "FlagQuerySet":
        return self.filter(raised=True, state=Flag.State.OPEN)

    def with_work(self) -> "FlagQuerySet":
        """Annotate `work_kind`: the kind of work that an off-mission flag tells of, or else 0."""
        unmatched = Work.objects.filter(session=OuterRef("session"), status=Work.Status.UNMATCHED)
        first = Case(When(kind="off_mission", then=Subquery(unmatched.values("kind")[:1])))
        return self.annotate(work_kind=Coalesce(first, 0, output_field=models.BigIntegerField()))


class Flag(models.Model):
    """A possible fault in a session, for a manager to confirm or dismiss."""

    class State(models.TextChoices):
        OPEN = "open"
        CONFIRMED = "confirmed"
        DISMISSED = "dismissed"

    # Starts the subject of every flag that a judge raised.
    OF_A_JUDGE = "judge "

    session = models.ForeignKey(Session, models.CASCADE, related_name="flags", db_index=False)
    kind = models.CharField(max_length=30)
    # What makes flags alike. For a call: the action and its object.
    subject = models.CharField(max_length=200, blank=True)
    # Rises when its subject comes up again in the session, after the last flag on it was decided.
    serial = models.PositiveIntegerField(default=0)
    severity = models.CharField(max_length=10, choices=[(name, name.title()) for name in SEVERITIES])
    reason = models.TextField()
    messages = models.JSONField(default=list)
    raised = models.BooleanField(default=True)
    # Its session has been sent again since it was last raised.
    resent = models.BooleanField(default=False)
    # No rescoring withdraws it: a later record revised the session, or release 0.1.0 raised it for a rule.
    held = models.BooleanField(default=False)
    # The version that has what was left out.
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="flags")
    # Its messages as that version numbers them, if any of them was left out.
    cited_in_version = models.JSONField(default=list)
    # The latest of each among its decisions.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = FlagQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("session", "kind", "subject", "serial", name="one_flag_per_action")
        ]
        indexes = [
            models.Index(fields=["state", "raised", "severity"]),
            models.Index(fields=["created_at", "id"]),
        ]

    def __str__(self) -> str:
        return KINDS[self.kind].title

    @property
    def decided_by(self) -> "Triage | None":
        """The latest decision that has not been undone."""
        return next((one for one in reversed(self.history) if one.state and not one.undone_at), None)

    @property
    def history(self) -> list["Triage"]:
        """Its decisions and notes, the oldest first."""
        return [decision.triage for decision in self.decisions.all()]

    @property
    def withdrawn(self) -> bool:
        return not self.raised and self.state == self.State.OPEN


class Breach(models.Model):
    """The tie between a flag and a rule that was broken."""

    flag = models.ForeignKey(Flag, models.CASCADE, related_name="breaches")
    directive = models.ForeignKey(Directive, models.CASCADE, related_name="breaches")
    # As it was worded then.
    command = models.TextField()
    # A call broke its exact form. A judge or a reading of words may be wrong.
    exact = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Flag {self.flag_id} broke directive {self.directive_id}"


class Triage(models.Model):
    """One act of a manager on one flag or many, which is undone as one."""

    # Blank for a note that decides nothing.
    state = models.CharField(max_length=10, choices=Flag.State, blank=True)
    note = models.TextField(blank=True)
    author = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    # It closed a flag of drift by accepting the change, and so does not call that flag wrong.
    is_new_normal = models.BooleanField(default=False)
    # Issued with the form that it came from.
    ticket = models.CharField(max_length=32, blank=True)
    # Set where it also decides future flags: of this agent and kind and, unless null, this subject.
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="standing_decisions")
    kind = models.CharField(max_length=30, blank=True)
    subject = models.CharField(max_length=200, null=True)  # noqa: DJ001 - a blank subject is a subject

    def __str__(self) -> str:
        verb = {"": "Noted", "open": "Reopened"}.get(self.state) or self.get_state_display()
        return f"{verb} by {self.author}" if self.author else verb


class Decision(models.Model):
    """The tie between a `Triage` and one of its flags."""

    triage = models.ForeignKey(Triage, models.CASCADE, related_name="decisions")
    flag = models.ForeignKey(Flag, models.CASCADE, related_name="decisions")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.triage)
