"""Rules: what each was drafted from, its draft, where it applied, and what it blocked."""

from django.db import models

from agents.models import Session, Tool
from directives.models import Directive


class ToolSample(models.Model):
    """A `directives.rules.catalogue.CatalogueSample`, as a row. It goes with its session's transcript."""

    tool = models.ForeignKey(Tool, models.CASCADE, related_name="samples")
    session = models.ForeignKey(Session, models.CASCADE, related_name="tool_samples")
    arguments = models.JSONField()
    words = models.JSONField()

    def __str__(self) -> str:
        return f"Tool {self.tool_id} in session {self.session_id}"


class Draft(models.Model):
    """What we made of one wording of a rule that has no exact form of its own."""

    directive = models.ForeignKey(Directive, models.CASCADE, related_name="drafts")
    command = models.TextField()
    # Null where nothing was sure.
    form = models.JSONField(null=True)
    # Where a manager might start from then.
    likeliest_tool = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Draft of “{self.command}”"


class RuleUse(models.Model):
    """This rule applied in this session, and was kept or broken."""

    class By(models.TextChoices):
        CALLS = "calls"
        REPORTS = "reports"
        JUDGE = "judge"
        MODEL = "model"

    session = models.ForeignKey(Session, models.CASCADE, related_name="rule_uses")
    directive = models.ForeignKey(Directive, models.CASCADE, related_name="uses")
    by = models.CharField(max_length=10, choices=By)

    def __str__(self) -> str:
        return f"Rule {self.directive_id} applied in session {self.session_id}"


class Refusal(models.Model):
    """The guard blocked a call under this rule."""

    directive = models.ForeignKey(Directive, models.CASCADE, related_name="refusals")
    at = models.DateTimeField(auto_now_add=True)
    call = models.TextField(blank=True)
    # It stands in the reason that the agent was given, by which scoring finds the call in its session.
    reference = models.CharField(max_length=16, db_index=True)
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="refusals")
    message = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"Refusal {self.reference}"
