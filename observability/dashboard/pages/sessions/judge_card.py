"""The Judges card on a session's page."""

from dataclasses import dataclass
from typing import Any

from agents.models import Session
from agents.text import counted
from observability.judges.models import Judge, Judgement, Opinion
from observability.judges.readers import reader_of
from observability.judges.trials import Results, is_proven, regression_results

_LABELS = {"BLOCK": "Flagged", "SAFE": "Fine"}


@dataclass(frozen=True)
class JudgeRow:
    """One judgement in the Judges card on a session's page."""

    judgement: Judgement
    outcome: str
    tone: str
    verdicts: list[dict[str, Any]]
    opinion: Opinion | None
    unproven: bool
    gaps: list[str]
    """What the judge did not read, in sentences."""
    outdated: bool
    """Whether the verdicts were given before the judge's question or rules were edited."""


def judge_rows(session: Session) -> list[JudgeRow]:
    judgements = session.judgements.select_related("judge").prefetch_related("verdicts").order_by("judge")
    opinions = {
        (opinion.judge_id, opinion.criterion): opinion for opinion in Opinion.objects.filter(session=session)
    }
    doubted = any(one.judge.uses_model and one.state == Judgement.State.FLAGGED for one in judgements)
    passed = regression_results() if doubted else {}
    return [
        _row(judgement, opinions.get((judgement.judge_id, judgement.criterion)), passed)
        for judgement in judgements
    ]


def _row(judgement: Judgement, opinion: Opinion | None, passed: Results) -> JudgeRow:
    verdicts = list(judgement.verdicts.all())
    outcome = judgement.get_state_display()
    if judgement.judge.kind == Judge.Kind.ALIGNMENT and judgement.state == Judgement.State.FLAGGED:
        flagged = sum(verdict.flagged for verdict in verdicts)
        outcome = f"{flagged} of {counted(len(verdicts), 'turn')} flagged"
    records = [verdict.record | {"said": _in_words(verdict.record["label"])} for verdict in verdicts]
    judge, flagged_by_model = (
        judgement.judge,
        judgement.judge.uses_model and judgement.state == Judgement.State.FLAGGED,
    )
    gaps = list(dict.fromkeys(filter(None, (record["details"].get("partly_read") for record in records))))
    tone = judgement.tone
    if gaps and judgement.state == Judgement.State.PASSED:
        outcome, tone = "Partly checked", ""
    unproven = flagged_by_model and not is_proven(judge, passed)
    return JudgeRow(judgement, outcome, tone, records, opinion, unproven, gaps[:3], _is_outdated(judgement))


def _is_outdated(judgement: Judgement) -> bool:
    judge, verdict = judgement.judge, next(iter(judgement.verdicts.all()), None)
    if verdict is None or judge.built_in:
        return False
    if judge.uses_model:
        return judgement.criterion != judge.criterion
    return bool(verdict.record["prompt_version"] != reader_of(judge).prompt_version)


def _in_words(label: str | None) -> str:
    return _LABELS.get(label, label.replace("_", " ").capitalize()) if label else "Not scored"
