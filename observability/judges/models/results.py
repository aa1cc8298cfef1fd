"""What judges concluded, and what managers made of it."""

from django.db import models
from django.urls import reverse

from agents.models import Session
from observability.judges.models.calls import Call
from observability.judges.models.judges import Judge


class Judgement(models.Model):
    """One judge's reading of one session."""

    class State(models.TextChoices):
        WAITING = "waiting"
        ASKING = "asking", "Waiting for the model"
        PASSED = "passed"
        FLAGGED = "flagged"
        NOT_SCORED = "not_scored", "Not scored"
        # Such as a session with no reasoning, for the judge of reasoning.
        NOTHING_TO_JUDGE = "nothing", "Nothing to judge"

    UNFINISHED = (State.WAITING, State.ASKING)

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="judgements", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="judgements")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # Rises whenever it must start again, so a worker can tell that its result is stale.
    round = models.PositiveIntegerField(default=1)
    # Its flags may alert: the session has just come in, and is not being looked back on.
    fresh = models.BooleanField(default=False)
    # Why some or all of it is not scored.
    error = models.TextField(blank=True)
    # The judge's, when it gave these verdicts.
    criterion = models.CharField(max_length=12, blank=True)
    calls = models.ManyToManyField(Call, related_name="judgements")

    class Meta:
        constraints = [models.UniqueConstraint("judge", "session", name="one_judgement_per_session")]
        indexes = [models.Index(fields=["state", "judge"])]

    def __str__(self) -> str:
        return f"{self.judge} on session {self.session_id}"

    @property
    def tone(self) -> str:
        return {"passed": "good", "flagged": "bad"}.get(self.state, "")


class Verdict(models.Model):
    judgement = models.ForeignKey(Judgement, models.CASCADE, related_name="verdicts")
    # As in a report: label, reason, error, model, prompt version, full reply, tokens and cost.
    record = models.JSONField()
    flagged = models.BooleanField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.record["label"] or "Not scored")


class Opinion(models.Model):
    """A manager's check of a session that a judge passed."""

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="opinions", db_index=False)
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="+")
    missed = models.BooleanField()
    # That of the judgement which was checked.
    criterion = models.CharField(max_length=12, blank=True)
    # A copy of what was missed, so that the regression set outlasts a resend or a merge.
    case = models.JSONField(null=True)
    title = models.TextField()
    author = models.TextField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint("judge", "session", name="one_opinion_per_session")]

    def __str__(self) -> str:
        return "Should have been flagged" if self.missed else "Rightly passed"


class Trial(models.Model):
    """Something that a person is waiting for. It raises no flag."""

    class Purpose(models.TextChoices):
        CONNECTION = "connection", "Connection test"
        RECENT = "recent", "Trial on recent sessions"
        REGRESSION = "regression", "Regression set"

    purpose = models.CharField(max_length=12, choices=Purpose)
    judge = models.ForeignKey(Judge, models.CASCADE, null=True, related_name="trials")
    model = models.CharField(max_length=200)
    # Of the judge's prompt and its question or rules: a pass holds for that wording alone.
    wording = models.CharField(max_length=64, blank=True)
    session_pks = models.JSONField(default=list)
    calls = models.ManyToManyField(Call, related_name="trials")
    result = models.JSONField(null=True)
    passed = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.get_purpose_display()

    def get_absolute_url(self) -> str:
        return reverse("trial", args=[self.pk])
