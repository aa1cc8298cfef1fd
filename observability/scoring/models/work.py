"""The work map: each outcome, its kind, and how that kind stands with the directives of its time."""

from django.db import models

from agents.models import Agent, Session, Tool
from directives.models import Directive, Ruling, WorkKind


class DirectiveSet(models.Model):
    """The directives that gave an agent work to do at some time. Sessions from such times share it."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="directive_sets", db_index=False)
    # A hash of its directives, and of which others had lapsed.
    digest = models.CharField(max_length=64)
    # [{"pk", "command", "kind"}], worded as they were then.
    directives = models.JSONField()
    # A time at which these directives were in force.
    moment = models.DateTimeField()
    # A hash of the samples that its kinds were last matched on.
    picture = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = [models.Index(fields=["agent", "digest"], name="directive_sets_of_agent")]

    def __str__(self) -> str:
        return f"Directives of agent {self.agent_id} on {self.moment:%Y-%m-%d}"


class Placement(models.Model):
    """The directives that the matcher found for a kind of work, out of one set, before any ruling."""

    kind = models.ForeignKey(WorkKind, models.CASCADE, related_name="placements", db_index=False)
    directive_set = models.ForeignKey(DirectiveSet, models.CASCADE, related_name="placements")
    # The directives that it serves, the likeliest first: [[pk, why]].
    served = models.JSONField(default=list)
    # The `pk` of the directive most like it.
    nearest = models.BigIntegerField(null=True)
    sure = models.BooleanField(default=False)
    # A language model's {"served": [pk], "sure"}. Null until one is asked, and empty if it gave no answer.
    by_model = models.JSONField(null=True)
    # A hash of what was last written to its outcomes, so that those which would not change are left alone.
    applied = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("kind", "directive_set", name="one_placement_per_set")]

    def __str__(self) -> str:
        return f"Kind {self.kind_id} under set {self.directive_set_id}"

    @property
    def surely_served(self) -> list[int]:
        """The directives that it surely serves, by the matcher or by a language model."""
        said = self.by_model or {"sure": False}
        return [pk for pk, _ in self.served if self.sure] + (said["served"] if said["sure"] else [])


class Sample(models.Model):
    """A `directives.kinds.Sample`, as a row."""

    kind = models.ForeignKey(WorkKind, models.CASCADE, related_name="samples")
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="samples")
    group = models.TextField(blank=True)
    # Its only text, which goes with the session's transcript.
    title = models.TextField(blank=True)
    words = models.JSONField(default=list)
    # The embedding model that made the vectors, or "words". Blank until a worker has made them.
    model = models.TextField(blank=True)
    vectors = models.BinaryField(default=b"")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Sample of kind {self.kind_id}"


class Work(models.Model):
    """One outcome of a session."""

    class Status(models.TextChoices):
        MATCHED = "matched"
        ACCEPTED = "accepted"
        UNMATCHED = "unmatched"
        UNSURE = "unsure"
        UNASSESSED = "unassessed"

    session = models.ForeignKey(Session, models.CASCADE, related_name="work", db_index=False)
    # A copy of the session's, so that a kind's latest work is at the end of one index.
    started_at = models.DateTimeField()
    text = models.TextField()
    # The text without its request, where that is the session's title.
    brief = models.TextField(blank=True)
    messages = models.JSONField(default=list)
    # Whether a user asked for it; null where there is no telling.
    requested = models.BooleanField(null=True)
    # Done through tools, and left out of the agent's own summary.
    unreported = models.BooleanField(default=False)
    # An equal share of its session's.
    cost_usd = models.FloatField(null=True)
    breach = models.ForeignKey("Breach", models.SET_NULL, null=True, related_name="work")

    # Work scored by release 0.1.0 has no placement until it is scored again, and no kind if it matched.
    kind = models.ForeignKey(WorkKind, models.CASCADE, null=True, related_name="work", db_index=False)
    placement = models.ForeignKey(Placement, models.SET_NULL, null=True, related_name="work")
    # A manager moved it to its kind.
    pinned = models.BooleanField(default=False)

    # The rest follow from its placement and its kind's rulings, and are copied here for lists and counts.
    status = models.CharField(max_length=10, choices=Status)
    # The directives that it serves or, while unsure, most likely serves: [{"pk", "command", "why"}].
    matches = models.JSONField(default=list)
    # The first of those, or failing any the one most like it.
    directive = models.ForeignKey(Directive, models.SET_NULL, null=True, related_name="work")
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="work")

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["session", "status"], name="work_of_session"),
            models.Index(fields=["kind", "started_at", "id"], name="work_of_kind"),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def decided_by(self) -> str:
        return (
            "manager"
            if self.ruling_id
            else "model"
            if self.placement and self.placement.by_model
            else "local"
        )


class UnsettledSession(models.Model):
    """A session whose outcomes and score have yet to follow a change to their placements."""

    # No constraints, since PostgreSQL would check those row by row while a manager waits.
    session = models.OneToOneField(
        Session, models.CASCADE, primary_key=True, related_name="unsettled", db_constraint=False
    )
    # Copies of the session's.
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    started_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["agent", "started_at"], name="unsettled_of_agent")]

    def __str__(self) -> str:
        return f"Session {self.pk} is unsettled"


class Coverage(models.Model):
    """A record that a session worked on a directive."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="coverage")
    directive = models.ForeignKey(Directive, models.CASCADE, related_name="coverage")
    # Of its outcomes that served the directive. One that served several is shared out among them.
    cost_usd = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Session {self.session_id} served directive {self.directive_id}"


class ToolUse(models.Model):
    """A record that a session called a tool."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="tool_uses")
    tool = models.ForeignKey(Tool, models.CASCADE, related_name="uses")

    def __str__(self) -> str:
        return f"Session {self.session_id} called tool {self.tool_id}"
