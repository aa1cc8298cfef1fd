"""Managers' actions on judges."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import F, Q, QuerySet

from agents.actions import lock_agents
from agents.models import Agent, Session, SessionQuerySet
from agents.signals import sessions_changed
from agents.text import counted
from observability.accounts.activity import Actor, Topic, log_activity, quoted
from observability.judges.judgements import drop_unfinished, enrol
from observability.judges.limits import resume
from observability.judges.models import BUILT_IN, Call, Judge, Judgement, Watch, WatchedAgent
from observability.scoring.models import Flag, RuleUse


def add_built_in_judges() -> None:
    for kind, (title, _) in BUILT_IN.items():
        Judge.objects.update_or_create({"title": title}, kind=kind)


def agents_of(judge: Judge) -> QuerySet[Agent]:
    return Agent.objects.filter(pk__in=judge.watches.values("watched"))


@transaction.atomic
def save_judge(judge: Judge, agents: Collection[Agent], *, by: Actor) -> str:
    """Save a judge, and switch it on for these agents alone. Returns what it now does, in words.

    For others, its verdicts stay and what was waiting is dropped.
    """
    judge.failures_in_a_row = 0
    judge.save()
    pks = {agent.pk for agent in agents}
    lock_agents(pks | set(judge.watches.values_list("watched", flat=True)))
    judge.watches.exclude(watched__in=pks).delete()
    drop_unfinished(judge.judgements.exclude(session__agent__in=pks))
    start_again(judge.judgements.filter(state__in=Judgement.UNFINISHED))  # With the new wording and model.
    for pk in pks:
        Watch.objects.get_or_create(judge=judge, watched=WatchedAgent.objects.get_or_create(agent_id=pk)[0])
    state = f"reads new sessions of {counted(len(pks), 'agent')}" if pks else "is off"
    log_activity(by, f"saved the judge {quoted(judge)}, which {state}", Topic.JUDGES, judge)
    return state


@transaction.atomic
def delete_judge(judge: Judge, *, by: Actor) -> None:
    """Delete a judge and withdraw its open flags. Those that a manager has decided stay."""
    lock_agents(Agent.objects.values_list("pk", flat=True))
    flags = Flag.objects.filter(subject__startswith=judge.subject_prefix)
    uses = RuleUse.objects.filter(directive=judge.rule_id, by=RuleUse.By.JUDGE)
    touched = Session.objects.filter(Q(pk__in=flags.values("session")) | Q(pk__in=uses.values("session")))
    sessions_changed.send(Judge, sessions=touched.only("agent", "started_at"))
    flags.update(raised=False)
    uses.delete()
    judge.delete()
    log_activity(by, f"deleted the judge {quoted(judge)}", Topic.JUDGES)


@transaction.atomic
def judge_past(judge: Judge, sessions: SessionQuerySet, *, by: Actor) -> None:
    """Queue past sessions for a judge. Those that it has read cost nothing unless the input has changed."""
    lock_agents(sessions.values_list("agent", flat=True).distinct())
    finished = judge.judgements.filter(session__in=sessions).exclude(state__in=Judgement.UNFINISHED)
    finished.update(fresh=False)
    start_again(finished)
    enrol(judge, sessions.values_list("pk", flat=True), fresh=False)
    log_activity(by, f"had the judge {quoted(judge)} read past sessions", Topic.JUDGES, judge)


@transaction.atomic
def retry(judgements: QuerySet[Judgement], *, by: Actor) -> int:
    """Retry what is not scored. Replies that could be read are not paid for again."""
    failed = judgements.exclude(error="").exclude(state__in=Judgement.UNFINISHED)
    Call.objects.filter(judgements__in=failed, unreadable=True).update(reusable=False)
    resume(Judge.objects.filter(pk__in=failed.values("judge")))
    for judge in Judge.objects.filter(pk__in=judgements.values("judge")):
        sessions = counted(failed.filter(judge=judge).count(), "session")
        log_activity(by, f"had the judge {quoted(judge)} try {sessions} again", Topic.JUDGES, judge)
    return start_again(failed)


def start_again(judgements: QuerySet[Judgement]) -> int:
    return judgements.update(state=Judgement.State.WAITING, round=F("round") + 1, error="")
