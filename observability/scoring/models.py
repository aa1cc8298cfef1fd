"""What was concluded about sessions, and what managers decided about it."""

from django.db import models
from django.db.models import Q

from agents.models import Agent, Session
from directives.models import Directive
from observability.analysis.conduct import Allowances
from observability.analysis.flags import KINDS, SEVERITIES

# The matcher that stands in while the embedding model is missing.
WORDS_ALONE = "words"


class Score(models.Model):
    """A session's figures: the narrow row that lists and charts read."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="score")
    # Copies of the session's, so that an agent's trend is one walk along one index.
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="scores", db_index=False)
    started_at = models.DateTimeField()

    status = models.CharField(max_length=12)
    matcher = models.CharField(max_length=20)
    # Both are 0 for an unassessed session, which thereby stays out of every average.
    assessed_outcomes = models.PositiveIntegerField()
    on_mission_outcomes = models.PositiveIntegerField()

    drift_score = models.FloatField(null=True)
    drift_level = models.CharField(max_length=10, blank=True)
    # Drift must be worked out from this session on.
    replay_due = models.BooleanField(default=True)

    class Meta:
        indexes = [
            models.Index(fields=["agent", "started_at", "session"]),
            models.Index(fields=["started_at"]),
            models.Index(fields=["agent", "started_at"], condition=Q(replay_due=True), name="replay_due"),
            models.Index(fields=["agent"], condition=Q(matcher=WORDS_ALONE), name="by_words_alone"),
        ]

    def __str__(self) -> str:
        return f"Score of session {self.pk}"

    @property
    def on_mission(self) -> float | None:
        return self.on_mission_outcomes / self.assessed_outcomes if self.assessed_outcomes else None


class ScoreDetails(models.Model):
    score = models.OneToOneField(Score, models.CASCADE, primary_key=True, related_name="details")
    alignment = models.JSONField()
    # JSON text, because PostgreSQL's own JSON type would reorder keys and so could sway a replay.
    trace = models.TextField()
    drift = models.JSONField(null=True)
    # The conduct checks that could run on the session, and the tools that it called.
    checks = models.JSONField(default=list)
    tools = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Details of score {self.pk}"


class Work(models.Model):
    """One outcome of a session."""

    class Standing(models.TextChoices):
        MATCHED = "matched"
        ACCEPTED = "accepted"
        UNMATCHED = "unmatched"
        UNASSESSED = "unassessed"

    session = models.ForeignKey(Session, models.CASCADE, related_name="work")
    text = models.TextField()
    topic = models.TextField()
    standing = models.CharField(max_length=10, choices=Standing)
    messages = models.JSONField(default=list)
    # The directives served, worded as they were then: [{"command", "why"}].
    matches = models.JSONField(default=list)
    # For unmatched work: the directive most like it, and whether that one is really near.
    nearest = models.TextField(blank=True)
    close = models.BooleanField(default=False)
    # Whether a user asked for it; null where there is no transcript to tell.
    requested = models.BooleanField(null=True)
    # Done through tools, and left out of the agent's own summary.
    unreported = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Coverage(models.Model):
    """This session worked on this directive."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="coverage")
    directive = models.ForeignKey(Directive, models.CASCADE, related_name="coverage")

    def __str__(self) -> str:
        return f"Session {self.session_id} served directive {self.directive_id}"


class Checkpoint(models.Model):
    """An agent's history up to and including one session, from which a replay can go on."""

    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    started_at = models.DateTimeField()
    session = models.ForeignKey(Session, models.CASCADE)
    sessions_seen = models.PositiveIntegerField()
    history = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["agent", "started_at", "session"])]

    def __str__(self) -> str:
        return f"Checkpoint after session {self.session_id}"


class NewNormal(models.Model):
    """A manager accepted the agent's changed ways: its baseline starts again at this place."""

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
    read_only_tools = models.JSONField(default=list)
    allowed_tools = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Oversight of agent {self.pk}"

    @property
    def allowances(self) -> Allowances:
        return Allowances(
            frozenset(self.checks_off), frozenset(self.read_only_tools), frozenset(self.allowed_tools)
        )


class Preview(models.Model):
    """Directives still being written, to be tried by a worker on recent outcomes."""

    # [{"agent", "command", "kind"}], and the directive that is being edited, if any.
    drafts = models.JSONField()
    editing = models.ForeignKey(Directive, models.CASCADE, null=True, related_name="+")
    result = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Preview {self.pk}"


class Lease(models.Model):
    """One worker's turn at one agent."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    holder = models.UUIDField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Lease on agent {self.pk}"


class FlagQuerySet(models.QuerySet["Flag"]):
    def standing(self) -> "FlagQuerySet":
        """Without those withdrawn: no longer raised, and never ruled on."""
        return self.filter(Q(raised=True) | ~Q(state=Flag.State.OPEN))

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
    def withdrawn(self) -> bool:
        return not self.raised and self.state == self.State.OPEN


class Decision(models.Model):
    flag = models.ForeignKey(Flag, models.CASCADE, related_name="decisions")
    state = models.CharField(max_length=10, choices=Flag.State)
    note = models.TextField(blank=True)
    author = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.get_state_display()} by {self.author}"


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
