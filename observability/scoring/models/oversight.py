"""A manager's say in how an agent is checked."""

from django.db import models

from agents.models import Agent
from agents.tools import Toolbox
from directives.models import Directive
from observability.analysis.conduct import Allowances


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
    allowed_tools = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Oversight of agent {self.pk}"

    def allowances(self, tools: Toolbox) -> Allowances:
        return Allowances(frozenset(self.checks_off), frozenset(self.allowed_tools), tools)


class Preview(models.Model):
    """Directives still being written, to be tried by a worker on recent outcomes."""

    # [{"agent", "command", "kind", "rule"}], and the directive that is being edited, if any.
    drafts = models.JSONField()
    editing = models.ForeignKey(Directive, models.CASCADE, null=True, related_name="+")
    result = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Preview {self.pk}"
