"""Storing the customer's own scores, such as CSAT. None causes a session to be scored again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from agents.actions import lock_aliases
from agents.identity import Erasures
from agents.models import Alias, CustomScore, EarlyScore, Session
from agents.safeguards.models import redactor_in_force
from agents.signals import sessions_changed
from agents.text import counted
from agents.transcript import SentScore
from observability.accounts.activity import Actor, Topic, log_activity

# So that no query has more parameters than SQLite takes.
_AT_ONCE = 400


@dataclass
class ScoreTally:
    """Counts of the scores that were stored, held for later or dropped."""

    stored: int = 0
    waiting: int = 0
    """Held for a session that has yet to arrive."""
    erased: int = 0
    """Left out, since their session was erased."""


@transaction.atomic
def receive_scores(sent: Sequence[SentScore], *, by: Actor | None = None) -> ScoreTally:
    """Store custom scores atomically. If a session gets two with the same name, the later wins."""
    redactor, aliases = redactor_in_force(), lock_aliases(one.agent for one in sent)
    latest: dict[str, dict[tuple[str, str], SentScore]] = defaultdict(dict)
    for one in sent:
        clean = {"id": redactor.text(one.id), "comment": redactor.text(one.comment)}
        latest[one.agent][clean["id"], one.name] = one.model_copy(update=clean)
    tally = ScoreTally()
    for name, own in latest.items():
        scores = list(own.values())
        for start in range(0, len(scores), _AT_ONCE):
            _store(aliases[name], scores[start : start + _AT_ONCE], tally)
    if by and (kept := tally.stored + tally.waiting):
        log_activity(by, f"uploaded {counted(kept, 'score')}", Topic.SESSIONS, link=reverse("sessions"))
    return tally


def _store(alias: Alias, scores: Sequence[SentScore], tally: ScoreTally) -> None:
    ids, agent = {one.id for one in scores}, alias.agent
    sessions = _sessions_by_id(alias, ids)
    erased = Erasures([agent]).marked_ids(agent, ids - sessions.keys())
    rows = [
        CustomScore(session=sessions[one.id], by_manager=True, **_columns(one))
        for one in scores
        if one.id in sessions
    ]
    _upsert(rows, "comment", "by_manager")
    early = {(one.id, one.name): one for one in scores if one.id not in sessions and one.id not in erased}
    waiting = agent.early_scores.filter(session_key__in=ids).values_list("pk", "session_key", "name")
    agent.early_scores.filter(pk__in=[pk for pk, key, name in waiting if (key, name) in early]).delete()
    EarlyScore.objects.bulk_create(
        EarlyScore(agent=agent, session_key=one.id, **_columns(one)) for one in early.values()
    )
    tally.stored += len(rows)
    tally.waiting += len(early)
    tally.erased += len(scores) - len(rows) - len(early)


def _sessions_by_id(alias: Alias, ids: Collection[str]) -> dict[str, Session]:
    """Sessions by id. If merged agents share an id, the session sent under this alias wins."""
    found = alias.agent.sessions.filter(Q(external_id__in=ids) | Q(sent_id__in=ids))
    named = [(key, one) for one in found for key in (one.external_id, one.sent_id) if key and key in ids]
    return dict(
        sorted(named, key=lambda pair: (pair[1].sender == alias.sender, pair[1].external_id == pair[0]))
    )


def _columns(score: SentScore) -> dict[str, object]:
    is_verdict = isinstance(score.value, bool)
    return {"name": score.name, "value": score.value, "is_verdict": is_verdict, "comment": score.comment}


def store_sent_scores(sent: Sequence[tuple[Session, Mapping[str, float | bool]]], *, overrule: bool) -> None:
    """Store newly arrived sessions' custom scores: first those that came early, then those in the records.

    A value that the session has carried before is ignored. A score that was sent separately is replaced only
    with `overrule`: an agent may not replace it, and a file may be older than it.
    """
    attach_early_scores([session for session, _ in sent])
    carried = {(one, name): value for one, scores in sent for name, value in scores.items()}
    if not carried:
        return
    stored = CustomScore.objects.filter(session__in={session for session, _ in carried})
    known = {(row.session_id, row.name): row for row in stored}
    rows = []
    for (session, name), value in carried.items():
        row = known.get((session.pk, name))
        if row is None or (value not in (row.carried, row.value) and (overrule or not row.by_manager)):
            is_verdict = isinstance(value, bool)
            rows.append(
                CustomScore(session=session, name=name, value=value, is_verdict=is_verdict, carried=value)
            )
    _upsert(rows, "comment", "by_manager", "carried")


def attach_early_scores(sessions: Sequence[Session]) -> None:
    by_key = {(one.agent_id, one.sent_id or one.external_id): one for one in sessions}
    waiting = EarlyScore.objects.filter(
        agent__in={pk for pk, _ in by_key}, session_key__in={key for _, key in by_key}
    )
    found = [one for one in waiting.order_by("pk") if (one.agent_id, one.session_key) in by_key]
    rows = {
        (one.agent_id, one.session_key, one.name): CustomScore(
            session=by_key[one.agent_id, one.session_key],
            name=one.name,
            value=one.value,
            is_verdict=one.is_verdict,
            comment=one.comment,
            by_manager=True,
        )
        for one in found
    }
    _upsert(list(rows.values()), "comment", "by_manager")
    EarlyScore.objects.filter(pk__in=[one.pk for one in found]).delete()


def _upsert(rows: Sequence[CustomScore], *columns: str) -> None:
    if rows := list({(row.session_id, row.name): row for row in rows}.values()):
        CustomScore.objects.bulk_create(
            rows,
            update_conflicts=True,
            unique_fields=["session", "name"],
            update_fields=["value", "is_verdict", *columns],
        )
        sessions_changed.send(Session, sessions=[row.session for row in rows])


def scores_by_session(sessions: Iterable[Session]) -> dict[int, list[CustomScore]]:
    found = defaultdict(list)
    for row in CustomScore.objects.filter(session__in=sessions).order_by("name"):
        found[row.session_id].append(row)
    return found
