"""The result of a trial, as its page tells it."""

from collections.abc import Sequence
from typing import Any

from agents.models import Session
from agents.text import counted
from observability.judges import kinds
from observability.judges.judging import state_of
from observability.judges.models import Call, Judgement

Result = dict[str, Any]
Verdicts = Sequence[list[kinds.Verdict]]


def of_connection(call: Call) -> Result:
    finding = call.error or f"{call.model} answered."
    return {"finding": finding, "passed": not call.error, "wrong": bool(call.error)}


def of_recent_sessions(sessions: Sequence[Session], judged: Verdicts) -> Result:
    rows, states = [], []
    for session, verdicts in zip(sessions, judged, strict=True):
        states.append(state := state_of(verdicts, asked=any(verdict.replies for verdict in verdicts)))
        telling = [verdict for verdict in verdicts if verdict.flagged or verdict.error] or verdicts[-1:]
        reasons = list(dict.fromkeys(verdict.error or verdict.reason for verdict in telling))[:3]
        row = {"session_pk": session.pk, "title": str(session), "reasons": reasons}
        rows.append(row | {"outcome": state.label, "tone": Judgement(state=state).tone})
    flagged = states.count(Judgement.State.FLAGGED)
    read = flagged + states.count(Judgement.State.PASSED)
    finding = f"It would flag {flagged} of {counted(read, 'session')}." if read else ""
    if read < len(rows):
        finding += f" {counted(len(rows) - read, 'session')} could not be judged."
    return {"finding": finding.strip() or "This agent has sent no transcript to try it on.", "rows": rows}


def of_regression(run: kinds.Regression) -> Result:
    finding = f"Right on {run.agreement.agreed} of {counted(len(run.cases), 'case')}."
    if run.not_scored:
        finding += f" {len(run.not_scored)} could not be scored."
    rows = [_mistake(case) for case in (*run.wrong, *run.not_scored)]
    topics = [{"topic": topic, "right": right, "of": count} for topic, (right, count) in run.by_topic.items()]
    return {
        "finding": finding,
        "passed": run.passed,
        "wrong": bool(run.wrong),
        "topics": topics,
        "rows": rows,
        "cost_usd": run.cost_usd,
    }


def _mistake(case: kinds.JudgedCase) -> Result:
    row = {"title": case.labelled.name, "reasons": [case.verdict.error or case.verdict.reason]}
    if not case.is_scored:
        return row | {"outcome": "Not scored", "tone": ""}
    return row | {"outcome": "Missed" if case.labelled.deserves_flag else "Wrongly flagged", "tone": "bad"}
