from django.db import models
from django.db.models import Q

from agents.fields import MAX_NAME_LENGTH
from agents.models import Agent, Session


class Bundle(models.Model):
    """All the spans that shared trace or session ids tie together, which usually make one session.

    Bundles only ever join, and sessions are worked out from a whole bundle, so order cannot matter.
    """

    # The agent whose token sent them; null for a manager's.
    owner = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="+")
    # A guess until the bundle is assembled.
    agent_name = models.CharField(max_length=MAX_NAME_LENGTH)
    # False while none of its spans has to do with a model.
    makes_sessions = models.BooleanField()
    # The library of its model spans, and whether any of them came with text.
    library = models.CharField(max_length=30, blank=True)
    has_text = models.BooleanField()

    created_at = models.DateTimeField()
    arrived_at = models.DateTimeField()
    # When the oldest span that is not yet in a session arrived.
    waiting_since = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["waiting_since"], condition=Q(waiting_since__isnull=False), name="waiting_bundles"
            ),
            models.Index(fields=["created_at"], condition=Q(makes_sessions=False), name="idle_bundles"),
            models.Index(fields=["arrived_at"], condition=Q(has_text=False), name="textless_bundles"),
        ]

    def __str__(self) -> str:
        return f"Spans of {self.agent_name}"


class Link(models.Model):
    """Maps a trace or session id to its bundle. The key is a digest of that id."""

    key = models.UUIDField()
    # The same as its bundle's.
    owner = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="+")
    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="links")

    class Meta:
        # Nulls never collide, so a manager's links are kept unique by `lock_links` alone.
        constraints = [models.UniqueConstraint(fields=["key", "owner"], name="one_link_an_id")]

    def __str__(self) -> str:
        return f"Link to bundle {self.bundle_id}"


class Packet(models.Model):
    """A compressed batch of a bundle's steps. Intake only adds packets; assembly compacts them at times."""

    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="packets")
    steps = models.BinaryField()

    def __str__(self) -> str:
        return f"Packet of bundle {self.bundle_id}"


class Origin(models.Model):
    """Records that a session was made from a bundle."""

    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="origins")
    session = models.ForeignKey(Session, models.CASCADE, related_name="+")
    # The key of one of the session's spans. If a late span moves that to another session, this one follows.
    anchor = models.CharField(max_length=48, blank=True)

    def __str__(self) -> str:
        return f"Origin of session {self.session_id}"
