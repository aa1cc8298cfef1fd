"""What agents were asked to do."""

from typing import cast

from django.db import models
from django.utils import timezone

from agents.models import Agent
from directives import rulings
from directives.likeness import Specimen
from directives.rulings import Ruled
from directives.terms import Terms


class TermsFields(models.Model):
    """The columns of `Terms`."""

    class Kind(models.TextChoices):
        DO = "do", "Work to do"
        AVOID = "avoid", "Something to avoid"

    class State(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        COMPLETED = "completed"

    class Priority(models.TextChoices):
        LOW = "low"
        NORMAL = "normal"
        HIGH = "high"

    command = models.TextField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.DO)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    priority = models.CharField(max_length=10, choices=Priority, default=Priority.NORMAL)
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def terms(self) -> Terms:
        return Terms.model_validate(self)


class DirectiveQuerySet(models.QuerySet["Directive"]):
    def in_force(self) -> "DirectiveQuerySet":
        now = timezone.now()
        return self.filter(state=Directive.State.ACTIVE).exclude(starts_at__gt=now).exclude(ends_at__lte=now)

    def assigning_work(self) -> "DirectiveQuerySet":
        """Those that give their agent something to do, as of now."""
        return self.in_force().filter(kind=Directive.Kind.DO)


class Directive(TermsFields):
    """A directive as it stands today. Scoring reads its revisions."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="directives")

    objects = DirectiveQuerySet.as_manager()

    def __str__(self) -> str:
        return self.command

    @property
    def about(self) -> str:
        """Names it in the address of a list of sessions."""
        return f"directive:{self.pk}"

    @property
    def about_broken(self) -> str:
        return f"broken:{self.pk}"

    @property
    def overdue(self) -> bool:
        return self.state == self.State.ACTIVE and self.due_at is not None and self.due_at < timezone.now()


class Revision(TermsFields):
    directive = models.ForeignKey(Directive, models.CASCADE, related_name="revisions")
    # A name and not a link: the author may be a token, and the record must outlive the account.
    author = models.TextField()
    retroactive = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.command} ({self.author})"


class RulingQuerySet(models.QuerySet["Ruling"]):
    def in_force(self) -> "RulingQuerySet":
        """The newest first, which is the one that wins."""
        return self.filter(undone_at=None).order_by("-pk")


class Ruling(models.Model):
    """A manager's word on one kind of work that no directive covered."""

    class Choice(models.TextChoices):
        BELONGS = "belongs"
        FINE = "fine"
        STOP = "stop"

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="rulings")
    choice = models.CharField(max_length=10, choices=Choice)
    title = models.TextField()
    # [{"topic", "text"}]. Texts and not vectors, so that a ruling outlives any change of model.
    examples = models.JSONField()
    directive = models.ForeignKey(Directive, models.CASCADE, null=True, related_name="rulings")
    made_directive = models.BooleanField(default=False)
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    delivered_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)

    objects = RulingQuerySet.as_manager()

    def __str__(self) -> str:
        said = {"fine": "is fine", "stop": "is to stop"}.get(self.choice, f"belongs to “{self.directive}”")
        return f"“{self.title}” {said}"

    def as_ruled(self) -> Ruled:
        examples = [Specimen(**example) for example in self.examples]
        return Ruled(
            self.pk,
            cast(rulings.Choice, self.choice),
            self.title,
            examples,
            self.directive_id,
            self.made_directive,
            self.delivered_at,
        )
