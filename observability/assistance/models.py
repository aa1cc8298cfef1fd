"""What assistance has asked, and the texts that a manager wants directives from."""

from django.db import models
from django.utils import timezone

from agents.models import Agent, Session


class Exchange(models.Model):
    """One paid call to a model. These rows are the cache, and set the pace of further calls."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="exchanges", db_index=False)
    topic = models.CharField(max_length=12)
    # A hash of the prompt and the model.
    digest = models.CharField(max_length=64, db_index=True)
    # Blank where the reply was unusable, or may have quoted a session that has gone.
    reply = models.TextField(blank=True)
    # Why the reply was unusable, in our own words.
    fault = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["agent", "topic", "created_at"])]

    def __str__(self) -> str:
        return f"Call about {self.topic} for agent {self.agent_id}"


class Policy(models.Model):
    """A text from which a model proposes an agent's directives. Only the latest per agent is kept."""

    agent = models.OneToOneField(Agent, models.CASCADE, related_name="policy")
    # Set where the text is this session's system prompt.
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    # Each a `questions.directives.Proposal`. Null until a model has read it.
    proposals = models.JSONField(null=True)
    is_unanswered = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Policy of agent {self.agent_id}"
