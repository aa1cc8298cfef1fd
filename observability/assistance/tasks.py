"""The assistance worker: it chooses what to ask a model, asks it, and stores the answers."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from itertools import islice

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from agents.actions import lock_agents, rescore
from agents.database import DATABASE_FAULTS
from agents.models import Agent, Session
from directives.models import Revision
from observability.analysis.second_opinion import Doubts
from observability.assistance.backlog import (
    OpenQuestions,
    PendingQuestion,
    unasked_directives,
    unasked_placements,
    unasked_tools,
)
from observability.assistance.models import Exchange, Policy
from observability.assistance.questions.question import UnusableError
from observability.celery import app, enqueue
from observability.llm import Answer, ModelError, Prompt, Reply, ask_all, default_model, provider_for
from observability.llm.budget import budget_today, metered
from observability.retries import write_with_retries
from observability.scoring.backlog import pending
from observability.scoring.models import Assistance, Referral
from observability.scoring.referrals import LONGEST_HOLD, RECENT

logger = logging.getLogger(__name__)

# The sessions that a new agent needs before each of its first calls, unless an hour has passed.
SESSIONS_FOR_CALL = (0, 10, 30)
_QUIET, _BETWEEN_CALLS = timedelta(hours=1), timedelta(minutes=1)
# How long a session must be idle. One that is still growing would be asked about at each turn.
SETTLING = timedelta(minutes=2)
PAUSE = timedelta(minutes=10)
# Imported sessions are not asked about once this much of the day's budget is gone.
_SHARE_FOR_IMPORTS = 0.5
_REQUESTS_A_ROUND = 16


def assist() -> bool:
    """Ask one round of questions, and return whether there were any. Safe to run twice at once."""
    assistance = Assistance.current()
    if not assistance.on or assistance.is_paused or not assistance.take_lease():
        return False
    with assistance.holding():
        requests = list(islice(_requests(assistance), _REQUESTS_A_ROUND))
        if requests:
            _ask(requests, assistance)
    return bool(requests)


def _requests(assistance: Assistance) -> Iterator[PendingQuestion]:
    """The questions to ask: first what someone awaits, then what serves many sessions, then the rest."""
    agents, now = assistance.agents, timezone.now()
    referrals = Referral.objects.filter(
        doubts__isnull=False,
        session__agent__in=agents,
        session__state=Session.State.SCORED,
        session__received_at__gt=now - RECENT,
    )
    for agent in agents.filter(pk__in=Policy.objects.filter(proposals__isnull=True).values("agent")):
        yield from OpenQuestions(agent).policies()
    if budget_today().share_spent > _SHARE_FOR_IMPORTS:
        referrals = referrals.filter(session__live=True)
    yield from _about_sessions(referrals.exclude(holding_since=None))
    for agent in _agents_with_news(assistance):
        own = []
        with _logging_errors(agent):
            own = _about_agent(agent)
        if own:
            # The answers may change what is in doubt about its sessions.
            referrals = referrals.exclude(session__agent=agent)
        yield from own
    settled = Q(session__live=False) | Q(session__received_at__lt=now - SETTLING)
    yield from _about_sessions(referrals.filter(settled, holding_since=None))


def _agents_with_news(assistance: Assistance) -> QuerySet[Agent]:
    """The agents that have open questions. It takes one query, since this runs every few seconds."""
    return assistance.agents.filter(
        Q(pk__in=unasked_placements().values("kind__agent"))
        | Q(pk__in=unasked_tools().values("agent"))
        | Q(pk__in=unasked_directives().values("agent"))
    )


def _about_agent(agent: Agent) -> list[PendingQuestion]:
    """An agent's due questions. Tools come alone, as they decide the kinds of work and what a rule can be."""
    backlog, sessions = OpenQuestions(agent), agent.sessions.all()[: SESSIONS_FOR_CALL[-1] + 1].count()
    if sessions <= SESSIONS_FOR_CALL[-1] and pending([agent.pk]):
        return []
    revised = Revision.objects.filter(directive__agent=agent).aggregate(last=Max("created_at"))["last"]
    calls = agent.exchanges.filter(created_at__gte=revised) if revised else agent.exchanges.all()

    def is_due(topic: str) -> bool:
        times = list(
            calls.filter(topic=topic).order_by("-created_at").values_list("created_at", flat=True)[:3]
        )
        if not times:
            return True
        since = timezone.now() - times[0]
        if sessions > SESSIONS_FOR_CALL[-1]:
            return since > _BETWEEN_CALLS
        return len(times) < len(SESSIONS_FOR_CALL) and (
            sessions >= SESSIONS_FOR_CALL[len(times)] or since > _QUIET
        )

    backlog.pass_over_known_tools()
    if tools := list(backlog.tools() if is_due("tools") else ()):
        return tools
    return [
        *(backlog.drafts() if is_due("drafts") else ()),
        *(backlog.matches() if is_due("matches") else ()),
    ]


def _about_sessions(referrals: QuerySet[Referral]) -> Iterator[PendingQuestion]:
    newest = referrals.select_related("session__agent").order_by("-session__started_at")
    for referral in newest[:_REQUESTS_A_ROUND]:
        session = referral.session
        with _logging_errors(session):
            yield OpenQuestions(session.agent).session(session, Doubts.model_validate(referral.doubts))


@contextmanager
def _logging_errors(subject: object) -> Iterator[None]:
    """Log an error and go on, so that one bad agent, session or reply does not stop assistance for all."""
    try:
        yield
    except DATABASE_FAULTS:
        raise
    except Exception:
        logger.exception("Assistance failed on %s", subject)


def _ask(requests: Sequence[PendingQuestion], assistance: Assistance) -> None:
    model, agents = default_model(), {one.agent_pk for one in requests}
    digests = {one.prompt: one.prompt.digest(model) for one in requests}
    stored = Exchange.objects.filter(digest__in=digests.values()).exclude(reply="")
    replies = dict(stored.values_list("digest", "reply"))
    answers: dict[Prompt, Answer] = {
        one: Reply(replies[key]) for one, key in digests.items() if key in replies
    }
    new = [prompt for prompt in digests if prompt not in answers]

    def is_wanted() -> bool:
        return assistance.still_held() and Assistance.current().agents.filter(pk__in=agents).count() == len(
            agents
        )

    with metered("assistance"):
        answers |= ask_all(provider_for(model), new, check_in=is_wanted)
    for request in requests:
        with _logging_errors(request.question.topic):
            digest = digests[request.prompt] if request.prompt in new else ""
            write_with_retries(partial(_store, request, answers[request.prompt], digest))
    errors = [error for one in new if isinstance(error := answers[one], ModelError) and not error.refused]
    is_general = len(errors) == len(new) or any(one.account_wide for one in errors)
    if errors and is_general and is_wanted():
        Assistance.objects.update(paused_until=timezone.now() + PAUSE, pause_cause=errors[0].cause)
    release_flags()


@transaction.atomic
def _store(request: PendingQuestion, answer: Answer, digest: str) -> None:
    """Store an answer.

    A question stays open through an outage. `digest` is empty for a reply that was stored before.
    """
    lock_agents([request.agent_pk])
    quoted = Session.objects.with_transcript().filter(pk__in=request.session_pks, agent=request.agent_pk)
    if (
        quoted.count() < len(set(request.session_pks))
        or not Agent.objects.filter(pk=request.agent_pk).exists()
    ):
        return
    paid = Exchange(agent_id=request.agent_pk, topic=request.question.topic, digest=digest)
    if isinstance(answer, Reply):
        paid.fault = _take(request, answer)
        paid.reply = "" if paid.fault else answer.text
    elif answer.refused or answer.may_be_billed:
        paid.fault = "The provider refused the prompt." if answer.refused else "The model timed out."
        if answer.refused or Exchange.objects.filter(digest=digest).exclude(fault="").exists():
            request.store(None)
    else:
        return
    if digest:
        paid.save()


def _take(request: PendingQuestion, reply: Reply) -> str:
    """Store a reply's answer, or None if it is unusable. Returns the fault, if any."""
    fault = "The reply could not be stored."
    with _logging_errors(request.question.topic):
        try:
            with transaction.atomic():
                request.store(request.question.read(reply))
            return ""
        except UnusableError as error:
            fault = str(error)
    request.store(None)
    return fault


@transaction.atomic
def release_flags() -> None:
    """Show the held flags that have waited too long for a model, or that none will read for now."""
    assistance, held = (
        Assistance.current(),
        Referral.objects.filter(doubts__isnull=False).exclude(holding_since=None),
    )
    if not assistance.is_paused:
        held = held.filter(
            Q(holding_since__lt=timezone.now() - LONGEST_HOLD) | ~Q(session__agent__in=assistance.agents)
        )
    rescore(Session.objects.filter(pk__in=held.values("pk"), state=Session.State.SCORED))


@app.task
def ask_the_model() -> None:
    if assist():
        enqueue(ask_the_model)


@app.task
def release_held_flags() -> None:
    """Release held flags from another queue, since the model's may be waiting for a call that hangs."""
    release_flags()
