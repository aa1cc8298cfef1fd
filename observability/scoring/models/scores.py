"""Each session's score, and how far the workers have got with each agent."""

from django.db import models
from django.db.models import Q
from django.db.models.functions import Length
from django.db.models.lookups import GreaterThan

from agents.models import Agent, Session
from directives.models import WorkKind
from observability.leases import Leased

# The matcher that stands in while the embedding model is missing.
WORDS_ALONE = "words"
# PostgreSQL indexes at most 1 MB of words a row.
WORDS_PER_ENTRY = 5000
# Of a session's search entries, all but one are full.
MAY_BE_FULL = Q(GreaterThan(Length("words"), 2 * WORDS_PER_ENTRY - 2))


class Score(models.Model):
    """A session's figures: the narrow row that lists and charts read."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="score")
    # Copies of the session's, so that an agent's trend is one walk along one index.
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="scores", db_index=False)
    started_at = models.DateTimeField()

    status = models.CharField(max_length=12)
    matcher = models.CharField(max_length=20)
    # Null for one that release 0.1.0 scored.
    directive_set = models.ForeignKey("DirectiveSet", models.SET_NULL, null=True, related_name="scores")
    # For each of the agent's key decisions: [the directives that it serves, whether that is sure].
    decisions = models.JSONField(default=list)
    # Outcomes that are unassessed or unsure are in neither of these two, and so stay out of every average.
    assessed_outcomes = models.PositiveIntegerField()
    on_mission_outcomes = models.PositiveIntegerField()
    unsure_outcomes = models.PositiveIntegerField(default=0)
    had_errors = models.BooleanField(default=False)
    # With any correction. Blank and null where there is no telling.
    ending = models.CharField(max_length=12, blank=True)
    pushback = models.BooleanField(null=True)
    # As `analysis.topics.topic_of` makes it.
    topic = models.BinaryField(default=b"")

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
            models.Index(
                fields=["agent", "started_at"], condition=Q(unsure_outcomes__gt=0), name="to_confirm"
            ),
        ]

    def __str__(self) -> str:
        return f"Score of session {self.pk}"

    @property
    def on_mission(self) -> float | None:
        return self.on_mission_outcomes / self.assessed_outcomes if self.assessed_outcomes else None


class ScoreDetails(models.Model):
    """The bulky part of a score, which lists and charts do not read."""

    score = models.OneToOneField(Score, models.CASCADE, primary_key=True, related_name="details")
    # As release 0.1.0 scored it. Later ones follow from the session's `Work`.
    alignment = models.JSONField(null=True)
    # JSON text, because PostgreSQL's own JSON type would reorder keys and so could sway a replay.
    trace = models.TextField()
    drift = models.JSONField(null=True)
    # The conduct checks that could run on the session.
    checks = models.JSONField(default=list)
    # Why they could read only part of it, in sentences that quote none of it.
    gaps = models.JSONField(default=list)
    # How each rule that was in force stands: [[pk, command, state, messages]].
    rules = models.JSONField(default=list)
    # An `analysis.endings.SessionResult`, before any correction.
    result = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Details of score {self.pk}"


class Correction(models.Model):
    """A manager's word on how a session ended, or on whether its user pushed back."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="correction")
    # Blank and null where it is left as it was read.
    ending = models.CharField(max_length=12, blank=True)
    pushback = models.BooleanField(null=True)
    author = models.TextField()
    # The session's at the time.
    message_count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Correction by {self.author}"


class SearchEntry(models.Model):
    """Some of the words in a session, with spaces between. The migration gives each database its index."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="search_entries")
    words = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["session"], condition=MAY_BE_FULL, name="long_search_entries")]

    def __str__(self) -> str:
        return f"Words of session {self.session_id}"


class Wording(models.Model):
    """An outcome or a flag's reason as it once read, which a 1:1 or a question may still quote."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="wordings")
    text = models.TextField()
    # The kind that such an outcome was in, and may have given its title. It outlasts the transcript.
    kind = models.ForeignKey(WorkKind, models.SET_NULL, null=True, related_name="wordings")

    def __str__(self) -> str:
        return self.text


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


class EmbeddingModel(models.Model):
    """The model that every process of the installation scores with. There is one row."""

    # As ONMISSION_EMBEDDING_MODEL names it.
    name = models.TextField()
    # The one that history was last sent to be scored by.
    history_name = models.TextField()

    def __str__(self) -> str:
        return self.name


class VectorBlock(models.Model):
    """The embeddings that one scoring of a live session added. Deleting them changes no result."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="vector_blocks")
    # The embedding model's name and width.
    model = models.TextField()
    # Each text's digest, and then its vector.
    vectors = models.BinaryField()

    def __str__(self) -> str:
        return f"Vectors of session {self.session_id}"


class Lease(Leased):
    """One worker's hold on one agent, for a batch."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    started_at = models.DateTimeField(null=True)
    # After a death, workers note the session they are on, to find one that kills them.
    careful = models.BooleanField(default=False)
    working_on = models.BigIntegerField(null=True)
    died_on = models.BigIntegerField(null=True)
    # The session on which two workers in a row have died.
    fatal = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"Lease on agent {self.pk}"
