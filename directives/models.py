"""Directives and their revisions, kinds of work, and managers' rulings on those."""

from datetime import date

from django.db import models
from django.urls import reverse
from django.utils import timezone

from agents.models import Agent
from directives.targets import target_in
from directives.terms import Terms, day_meant, reads_as_prohibition


class TermsFields(models.Model):
    """The columns that store a `Terms`, shared by directives and their revisions."""

    class Kind(models.TextChoices):
        DO = "do", "Work to do"
        AVOID = "avoid", "A rule"
        TARGET = "target", "A target"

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
    rule = models.JSONField(null=True, blank=True)
    target = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def terms(self) -> Terms:
        return Terms.model_validate(self)

    @property
    def due_on(self) -> date | None:
        """The due date: the day that was meant or, for a time of day, that day in the viewer's zone."""
        if self.due_at is None:
            return None
        return day_meant(self.due_at, timezone.get_current_timezone()) or timezone.localdate(self.due_at)


def _reads_as_a_rule(command: str) -> bool:
    return reads_as_prohibition(command) and not target_in(command)


class DirectiveQuerySet(models.QuerySet["Directive"]):
    def in_force(self) -> "DirectiveQuerySet":
        now = timezone.now()
        return self.filter(state=Directive.State.ACTIVE).exclude(starts_at__gt=now).exclude(ends_at__lte=now)

    def assigning_work(self) -> "DirectiveQuerySet":
        """The directives that give their agent something to do, as of now."""
        return self.in_force().filter(kind=Directive.Kind.DO)

    def doubtful(self) -> list["Directive"]:
        """The "do" directives that read as prohibitions, unless a manager has confirmed them as work."""
        work = self.filter(kind=Directive.Kind.DO, meant_as_work=False).exclude(
            state=Directive.State.COMPLETED
        )
        found = [pk for pk, command in work.values_list("pk", "command") if _reads_as_a_rule(command)]
        return list(self.filter(pk__in=found).select_related("agent"))


class Directive(TermsFields):
    """A directive as it stands today. Scoring reads its revisions."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="directives")
    # A manager has confirmed that the present wording is work to do, though it reads as a prohibition.
    meant_as_work = models.BooleanField(default=False)

    objects = DirectiveQuerySet.as_manager()

    def __str__(self) -> str:
        return self.command

    @property
    def about(self) -> str:
        """The key by which a session list's URL names this directive."""
        return f"directive:{self.pk}"

    @property
    def overdue(self) -> bool:
        """Whether it is active and past its due time. A target never is: it is met or behind."""
        is_open = self.state == self.State.ACTIVE and self.kind != self.Kind.TARGET
        return is_open and self.due_at is not None and self.due_at < timezone.now()

    @property
    def reads_as_a_target(self) -> bool:
        """Whether its wording states a target, though it is stored as another kind."""
        return self.kind != self.Kind.TARGET and not self.rule and bool(target_in(self.command))


class Revision(TermsFields):
    """A directive's terms as they were after one change, and who made it."""

    directive = models.ForeignKey(Directive, models.CASCADE, related_name="revisions")
    # A name and not a link: the author may be a token, and the record must outlive the account.
    author = models.TextField()
    retroactive = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.command} ({self.author})"


class WorkKind(models.Model):
    """One kind of an agent's work. Its outcomes point to it, so that one ruling covers them all."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="work_kinds")
    title = models.TextField()
    # A manager has ruled on, named or is watching this kind, so it keeps its title and its outcomes.
    kept = models.BooleanField(default=False)
    # A manager wrote its title.
    named = models.BooleanField(default=False)
    named_by_model = models.BooleanField(default=False)
    # Made for work that was nearest to an approved or split-off kind, but not similar enough to join it.
    set_apart = models.BooleanField(default=False)
    split_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="splits")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("work-kind", args=[self.pk])


class RulingQuerySet(models.QuerySet["Ruling"]):
    def in_force(self) -> "RulingQuerySet":
        """The rulings that are not undone, newest first, since the newest wins."""
        return self.filter(undone_at=None).order_by("-pk")

    def latest_of_each_kind(self) -> "RulingQuerySet":
        later = Ruling.objects.in_force().filter(kind=models.OuterRef("kind"), pk__gt=models.OuterRef("pk"))
        return self.in_force().filter(~models.Exists(later))


class Ruling(models.Model):
    """A manager's decision on one kind of work."""

    class Choice(models.TextChoices):
        BELONGS = "belongs"
        UNASSIGNED = "unassigned"
        FINE = "fine"
        STOP = "stop"

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="rulings")
    kind = models.ForeignKey(WorkKind, models.CASCADE, related_name="rulings")
    choice = models.CharField(max_length=10, choices=Choice)
    # The kind's title at the time. It is the subject of the flags that a request to stop raises.
    title = models.TextField()
    directive = models.ForeignKey(Directive, models.CASCADE, null=True, related_name="rulings")
    made_directive = models.BooleanField(default=False)
    # The ruling created its kind, by moving an outcome out of another.
    made_kind = models.BooleanField(default=False)
    # Directives that had ended when the ruling was made. Work that was done for them stays matched to them.
    spares = models.JSONField(default=list)
    # Directives that this work surely matched at the time. Rewording one of them does not lift the ruling.
    overrules = models.JSONField(default=list)
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    delivered_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)

    objects = RulingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"“{self.title}” {self.in_words}"

    @property
    def in_words(self) -> str:
        said = {"fine": "is fine", "stop": "is to stop", "unassigned": "is not assigned"}
        return said.get(self.choice, f"belongs to “{self.directive}”")

    @property
    def about(self) -> str:
        return f"ruled:{self.pk}"

    @property
    def approves(self) -> bool:
        return self.choice in (self.Choice.BELONGS, self.Choice.FINE)
