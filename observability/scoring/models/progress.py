"""Where the workers have got to with each agent."""

from django.db import models

from agents.models import Agent, Session
from observability.leases import Leased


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
