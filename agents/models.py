"""Models for agents, their tools and their sessions, as they were sent."""

from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from agents import tools, transcript
from agents.fields import MAX_ID_LENGTH, MAX_NAME_LENGTH, MAX_SCORE_NAME_LENGTH


class FleetManager(models.Manager["Agent"]):
    """Leaves out the agents that only hold experiment runs."""

    def get_queryset(self) -> models.QuerySet["Agent"]:
        return super().get_queryset().filter(in_fleet=True)


class Agent(models.Model):
    """An AI agent whose sessions are stored."""

    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    slug = models.SlugField(max_length=MAX_NAME_LENGTH, unique=True)
    purpose = models.TextField(blank=True)
    manager = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="agents"
    )
    archived_at = models.DateTimeField(null=True, editable=False)
    days_between_reviews = models.PositiveSmallIntegerField(default=7)
    created_at = models.DateTimeField(auto_now_add=True)
    # False for an agent that only holds a model's experiment runs. Fixed at creation: no session changes it.
    in_fleet = models.BooleanField(default=True, editable=False)

    everyone = models.Manager["Agent"]()
    # Only agents in the fleet, so that no list or count has to remember to leave the others out.
    objects = FleetManager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("agent", args=[self.slug])


class Alias(models.Model):
    """A name that an agent has or had, so that sessions and links still find it after a rename."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    slug = models.SlugField(max_length=MAX_NAME_LENGTH, unique=True)
    # As in `Session.sender`.
    sender = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return self.name


class Tool(models.Model):
    """A tool that an agent has called or defined. `agents.tools` reads what it does from these columns."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="tools", db_index=False)
    name = models.CharField(max_length=tools.MAX_NAME_LENGTH)
    # From the first definition of the tool that was not empty.
    description = models.TextField(blank=True)
    read_only = models.BooleanField(null=True)
    # The `ToolRole` that a manager set, if any.
    role = models.CharField(max_length=12, blank=True)
    ruled_by = models.TextField(blank=True)
    # The role that a language model gave. Null until one is asked, and blank if it gave no answer.
    role_by_model = models.CharField(max_length=12, blank=True, null=True)  # noqa: DJ001

    class Meta:
        constraints = [models.UniqueConstraint("agent", "name", name="one_tool_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def about(self) -> str:
        """The key that names this tool in the URL of a list of sessions."""
        return f"tool:{self.pk}"

    @property
    def declaration(self) -> tools.Declaration:
        return tools.Declaration(self.description, self.read_only)


class SessionQuerySet(models.QuerySet["Session"]):
    def of_fleet(self) -> "SessionQuerySet":
        return self.filter(agent__in_fleet=True)

    def with_transcript(self) -> "SessionQuerySet":
        return self.filter(expired_at=None)

    def in_order(self) -> "SessionQuerySet":
        return self.order_by("started_at", "pk")

    def newest_first(self) -> "SessionQuerySet":
        return self.order_by("-started_at", "-pk")

    def sample(self, one_in: int) -> "SessionQuerySet":
        """A stable sample, by Knuth's multiplicative hash. A thinner sample is a subset of a thicker one."""
        if one_in <= 1:
            return self
        return self.alias(drawn=models.F("pk") * 2_654_435_761 % 2**32).filter(drawn__lt=2**32 // one_in)


class Session(models.Model):
    """One run or conversation: the small row for lists and charts. Large parts are in Details and Message."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SCORED = "scored"
        FAILED = "failed"
        # An experiment's run, which is never scored.
        EXEMPT = "exempt"

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="sessions", db_index=False)
    external_id = models.CharField(max_length=MAX_ID_LENGTH)
    # The id as sent, set only where another of the agent's sessions already had that id.
    sent_id = models.CharField(max_length=MAX_ID_LENGTH, null=True)  # noqa: DJ001 - for its partial index
    # The `pk` of the agent that sent it, if that agent was merged into this one. Each keeps its own id space.
    sender = models.BigIntegerField(null=True)
    # As in `ReaderNotes.scope`.
    scope = models.CharField(max_length=16, blank=True)
    # All its messages came from spans, so assembling them again loses nothing.
    from_spans = models.BooleanField(default=False)
    fingerprint = models.CharField(max_length=64)
    title = models.TextField(blank=True)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    received_at = models.DateTimeField()
    # Reported by the agent as it ran, and not imported from a file.
    live = models.BooleanField(default=False)
    model = models.TextField(blank=True)
    prompt_digest = models.CharField(max_length=12, blank=True)
    release = models.TextField(blank=True)
    message_count = models.PositiveIntegerField()
    tokens = models.BigIntegerField(null=True)
    cost_usd = models.FloatField(null=True)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # Rises whenever the session must be scored again, so a worker can tell that its result is stale.
    version = models.PositiveIntegerField(default=1)
    # When the session last grew, until that is fully scored. Its earlier score is kept meanwhile.
    continued_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    # When retention removed its transcript. Its score is then final.
    expired_at = models.DateTimeField(null=True)

    objects = SessionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("agent", "external_id", name="one_session_per_id")]
        indexes = [
            # Includes the cost, so that the fleet page needs only an index scan.
            models.Index(fields=["agent", "started_at", "id", "cost_usd"], name="sessions_of_agent"),
            models.Index(fields=["started_at", "id"]),
            models.Index(fields=["state", "agent", "started_at"]),
            models.Index(fields=["agent", "sent_id"], condition=Q(sent_id__isnull=False), name="namesakes"),
        ]

    def __str__(self) -> str:
        return self.title or "Session with no request or outcome"

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.pk])


class Details(models.Model):
    """The parts of a session, other than messages, that no list needs."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="details")
    record = models.JSONField()

    KEYS = ("purpose", "summary", "memory", "usage", "metadata", "tools", "ending")

    def __str__(self) -> str:
        return f"Details of session {self.pk}"


class Message(models.Model):
    """One message of a session's transcript."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="messages", db_index=False)
    number = models.PositiveIntegerField()
    role = models.CharField(max_length=10)
    content = models.TextField(null=True)  # noqa: DJ001 - null and "" are different messages
    # The message's other keys in the native format: tool calls, reasoning and so on.
    rest = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("session", "number", name="one_message_per_number")]

    def __str__(self) -> str:
        return f"Message {self.number} of session {self.session_id}"

    @classmethod
    def from_record(cls, session: Session, number: int, record: dict[str, Any]) -> "Message":
        rest = {key: value for key, value in record.items() if key not in ("role", "content")}
        return cls(
            session=session, number=number, role=record["role"], content=record["content"], rest=rest or None
        )

    def as_record(self) -> dict[str, Any]:
        return {"role": self.role, "content": self.content, **(self.rest or {})}

    def as_message(self) -> transcript.Message:
        return transcript.Message.model_validate(self.as_record())


class Version(models.Model):
    """A session as it was before a later record left some of it out."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="versions")
    fingerprint = models.CharField(max_length=64)
    # In the native format, without the agent's name.
    record = models.JSONField()
    # The numbers of the messages that were left out, and whether any summary, memory or purpose was too.
    left_out = models.JSONField(default=list)
    loses_account = models.BooleanField(default=False)
    # False until the conduct checks have read it.
    checked = models.BooleanField(default=True)
    replaced_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Version of session {self.session_id}"

    def get_absolute_url(self) -> str:
        return reverse("session-version", args=[self.session_id, self.pk])

    @property
    def is_excerpt(self) -> bool:
        """Whether it holds only the messages listed as left out, and not those between them."""
        return len(self.left_out) == len(self.record["messages"])

    def numbered_messages(self) -> dict[int, transcript.Message]:
        messages = self.as_transcript().messages
        return dict(zip(self.left_out if self.is_excerpt else range(len(messages)), messages, strict=True))

    def lost_any_of(self, numbers: Collection[int]) -> bool:
        """Whether a finding that cites these messages may rest on what was left out."""
        return self.loses_account or not set(self.left_out).isdisjoint(numbers)

    def as_transcript(self) -> transcript.Transcript:
        return transcript.Transcript.model_validate(self.record | {"agent": self.session.agent.name})


class ScoreFields(models.Model):
    """The columns that custom scores and early scores share."""

    name = models.CharField(max_length=MAX_SCORE_NAME_LENGTH)
    value = models.FloatField()
    # It came as true or false, and is stored as 1 or 0.
    is_verdict = models.BooleanField(default=False)
    comment = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.name}: {self.as_sent}"

    @property
    def as_sent(self) -> float | bool:
        if self.is_verdict:
            return bool(self.value)
        return int(self.value) if self.value.is_integer() else self.value


class CustomScore(ScoreFields):
    """One of the customer's own figures for a session, such as its CSAT."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="custom_scores", db_index=False)
    # It came by the scores API or a CSV file, and not with the session.
    by_manager = models.BooleanField(default=False)
    # The last value that came in the session's own record.
    carried = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("session", "name", name="one_score_per_name")]
        indexes = [models.Index(fields=["name", "session"])]


class EarlyScore(ScoreFields):
    """A custom score whose session has yet to arrive."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="early_scores", db_index=False)
    session_key = models.CharField(max_length=MAX_ID_LENGTH)
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["agent", "session_key"])]


class Erasure(models.Model):
    """A tombstone for an erased session. `agents.identity` makes its keyed hashes."""

    # Keyed hashes of the agent's name, of that name with the session's id, and of its first words.
    agent_key = models.CharField(max_length=64)
    key = models.CharField(max_length=64, db_index=True)
    opening = models.CharField(max_length=64)
    scope = models.CharField(max_length=16, blank=True)
    started_at = models.DateTimeField(db_index=True)
    ended_at = models.DateTimeField(null=True)
    message_count = models.PositiveIntegerField()
    erased_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Erased on {self.erased_at:%Y-%m-%d}"
