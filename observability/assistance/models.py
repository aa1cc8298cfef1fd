"""What assistance has asked, and the texts that a manager wants directives from."""

from django.db import models
from django.utils import timezone

from agents.models import Agent, Session


class Exchange(models.Model):
    """One call that was paid for. These rows are the cache, and set the pace of further calls."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="exchanges", db_index=False)
    topic = models.CharField(max_length=12)
    # Of the prompt and the model.
    digest = models.CharField(max_length=64, db_index=True)
    # Blank where it was of no use, or may have quoted a session that has gone.
    reply = models.TextField(blank=True)
    # Why it was of no use, in our own words.
    fault = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["agent", "topic", "created_at"])]

    def __str__(self) -> str:
        return f"Call about {self.topic} for agent {self.agent_id}"


class Policy(models.Model):
    """A text to propose an agent's directives from. Each agent has its latest."""

    agent = models.OneToOneField(Agent, models.CASCADE, related_name="policy")
    # Where it is a system prompt.
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    # Each a `questions.directives.Proposal`. Null until a model has read it.
    proposals = models.JSONField(null=True)
    is_unanswered = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Policy of agent {self.agent_id}"
