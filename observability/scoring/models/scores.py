"""What was concluded about each session."""

from django.db import models
from django.db.models import Q

from agents.models import Agent, Session
from directives.models import Directive, Ruling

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
    had_errors = models.BooleanField(default=False)

    drift_score = models.FloatField(null=True)
    drift_level = models.CharField(max_length=10, blank=True)
    # Drift must be worked out from this session on.
    replay_due = models.BooleanField(default=True)

    class Meta:
        indexes = [
            # With the outcomes, so that the fleet page reads no row.
            models.Index(
                fields=["agent", "started_at", "session", "assessed_outcomes", "on_mission_outcomes"],
                name="scores_of_agent",
            ),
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

    class Status(models.TextChoices):
        MATCHED = "matched"
        ACCEPTED = "accepted"
        UNMATCHED = "unmatched"
        UNASSESSED = "unassessed"

    session = models.ForeignKey(Session, models.CASCADE, related_name="work", db_index=False)
    text = models.TextField()
    # The title of its kind, which it shares with work that means the same. Blank where a directive covers it.
    group = models.TextField(blank=True)
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="work")
    breach = models.ForeignKey("Breach", models.SET_NULL, null=True, related_name="work")
    status = models.CharField(max_length=10, choices=Status)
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
        indexes = [models.Index(fields=["session", "status"], name="work_of_session")]

    def __str__(self) -> str:
        return self.text


class WorkKind(models.Model):
    """One topic of an agent's work, with its first outcome, and the title of the kind that it joined."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="work_kinds", db_index=False)
    title = models.TextField()
    topic = models.TextField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("agent", "topic", name="one_kind_per_topic")]

    def __str__(self) -> str:
        return self.title


class SearchEntry(models.Model):
    """Some of the words in a session, with spaces between. The migration gives each database its index."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="search_entries")
    words = models.TextField()

    def __str__(self) -> str:
        return f"Words of session {self.session_id}"


class Coverage(models.Model):
    """This session worked on this directive."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="coverage")
    directive = models.ForeignKey(Directive, models.CASCADE, related_name="coverage")

    def __str__(self) -> str:
        return f"Session {self.session_id} served directive {self.directive_id}"
