"""What the page of one session shows, whether it is opened by itself or from one of its flags."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.shortcuts import get_object_or_404

from agents.models import Session
from agents.text import as_text, counted
from observability.analysis.flags import rank
from observability.dashboard.sessions.results import CorrectionForm
from observability.dashboard.sessions.transcripts import MESSAGES_PER_PAGE, transcript_rows
from observability.experiments.models import Run
from observability.experiments.results import shown_verdicts
from observability.judges.calls import evaluator_of
from observability.judges.models import Judge, Judgement, Opinion
from observability.judges.trials import RegressionResults, is_proven, regression_results
from observability.reviews.findings import Behaviour
from observability.scoring.models import Flag, ScoreDetails, Work
from observability.scoring.queries import results_of

_LABELS = {"BLOCK": "Flagged", "SAFE": "Fine"}


WORK_PER_PAGE = 50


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


def _row(judgement: Judgement, opinion: Opinion | None, passed: RegressionResults) -> JudgeRow:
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
    return bool(verdict.record["prompt_version"] != evaluator_of(judge).prompt_version)


def _in_words(label: str | None) -> str:
    return _LABELS.get(label, label.replace("_", " ").capitalize()) if label else "Not scored"


def session_page(pk: int, page_number: int | str | None, work_page: str | None = None) -> dict[str, Any]:
    session = get_object_or_404(Session.objects.select_related("agent", "details", "score"), pk=pk)
    page = Paginator(range(session.message_count), MESSAGES_PER_PAGE).get_page(page_number)
    numbers = range(max(0, page.start_index() - 1), page.end_index())
    flags = sorted(
        session.flags.select_related("version")
        .defer("version__record")
        .prefetch_related("decisions__triage"),
        key=lambda flag: (not flag.raised, -rank(flag.severity), flag.pk),
    )
    upheld = [flag for flag in flags if flag.raised and flag.state != Flag.State.DISMISSED]
    drift, gaps = ScoreDetails.objects.filter(pk=pk).values_list("drift", "gaps").first() or (None, [])
    run = None if session.agent.in_fleet else Run.objects.filter(session=session).first()
    return {
        "session": session,
        "run": run,
        "said": shown_verdicts(run) if run else [],
        "took": session.ended_at - session.started_at if session.ended_at else None,
        "page": page,
        "work_page": _work_page(session, work_page),
        "rows": list(
            transcript_rows(session, numbers, {number for flag in upheld for number in flag.messages})
        ),
        "reasons": "\n".join(flag.reason for flag in upheld),
        "flags": [flag for flag in flags if not flag.withdrawn or flag.resent],
        "gaps": gaps,
        "refusals": session.refusals.select_related("directive").order_by("message", "pk")[:WORK_PER_PAGE],
        "result": results_of([pk]).get(pk),
        "correction": CorrectionForm(None, session),
        "scores": session.custom_scores.order_by("name"),
        "versions": session.versions.defer("record"),
        "judge_rows": judge_rows(session),
        "audits": session.agent.audits.order_by("-pk")[:5],
        "metadata": [(name, as_text(value)) for name, value in session.details.record["metadata"].items()],
        "behaviour": Behaviour.model_validate(drift or {}),
    }


def _work_page(session: Session, number: str | None) -> Page[Work]:
    """A page of the session's work in order or, where it takes several pages, with unmatched work first."""
    work = session.work.select_related("kind", "directive")
    if work.count() > WORK_PER_PAGE:
        work = work.alias(unmatched=Q(status=Work.Status.UNMATCHED)).order_by("-unmatched", "pk")
    return Paginator(work, WORK_PER_PAGE).get_page(number)
