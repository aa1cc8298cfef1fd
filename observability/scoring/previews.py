"""Trying a directive while it is being written: is it sound, and what would it cover?"""

from collections.abc import Sequence
from datetime import timedelta
from itertools import islice
from typing import Any

from django.utils import timezone

from agents.models import Agent, Session
from agents.roster import find_agent
from agents.safeguards.models import redactor_in_force
from agents.stored import records_of
from agents.transcript import Transcript
from agents.work.dialogue import Dialogue
from agents.work.outcomes import Outcome, outcomes_of
from directives.advice import advise
from directives.alignment import Account, align
from directives.models import Directive
from directives.terms import Terms
from observability.analysis.conduct import forbidden_work
from observability.analysis.conduct.check import Allowances, Case
from observability.analysis.conduct.prohibitions import prohibitions_in
from observability.scoring.embedding_model import current_matcher
from observability.scoring.models import Preview
from observability.scoring.tools import toolbox_of

RECENT_SESSIONS = 40
MAX_AGENTS = 3
MAX_DIRECTIVES = 10
EXAMPLES = 3
_KEPT_FOR = timedelta(hours=1)
_CANNOT_CHECK = (
    "No check can tell from a transcript's words whether this was broken, so it will raise no flag. "
    "The agent is still told of it, and a rubric judge can look for it."
)


def request_preview(drafts: Sequence[tuple[str, Terms]], editing: Directive | None = None) -> Preview:
    """`drafts` pairs an agent's name, which may be blank, with a directive."""
    Preview.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()
    records = [{"agent": agent, "command": terms.command, "kind": terms.kind} for agent, terms in drafts]
    return Preview.objects.create(drafts=records, editing=editing)


def work_out_preview(pk: int) -> None:
    if preview := Preview.objects.filter(pk=pk, result__isnull=True).first():
        agents = list(dict.fromkeys(draft["agent"] for draft in preview.drafts))[:MAX_AGENTS]
        result = [trial for agent in agents for trial in _trials(agent, preview)]
        Preview.objects.filter(pk=pk).update(result=result)


def _trials(name: str, preview: Preview) -> list[dict[str, Any]]:
    drafts = [draft for draft in preview.drafts if draft["agent"] == name][:MAX_DIRECTIVES]
    agent, matcher = find_agent(name), current_matcher()
    active = Directive.objects.filter(agent=agent, state=Directive.State.ACTIVE).exclude(
        pk=preview.editing_id or 0
    )
    existing = list(active.values("command", "kind"))
    recent = _recent_transcripts(agent)
    allowances = Allowances(tools=toolbox_of(agent.pk)) if agent else Allowances()
    outcomes = [
        outcomes_of(transcript, allowances.tools, Dialogue(matcher.embedder)) for transcript in recent
    ]
    # Beside the agent's other directives, as scoring will see it.
    assigned = [one for one in (*drafts, *existing) if one["kind"] == "do"]
    alignments = align(name, [Account(own, (), assigned) for own in outcomes], matcher)
    work = [piece for alignment in alignments for piece in alignment.work]
    trials = []
    for index, draft in enumerate(drafts):
        command, kind = draft["command"], draft["kind"]
        others = [one["command"] for one in (*existing, *drafts[:index]) if one["kind"] == kind]
        advice = [one.text for one in advise(command, kind, others, matcher)]
        if kind == Directive.Kind.DO:
            found = [one.outcome.text for one in work if any(assigned[at] is draft for at in one.match.why)]
            tried = len(work)
        else:
            found, tried = _breaches_of(command, recent, outcomes, allowances), len(recent)
            advice += [] if prohibitions_in(command) else [_CANNOT_CHECK]
        examples = list(dict.fromkeys(found))[:EXAMPLES]
        trials.append(draft | {"advice": advice, "covered": len(found), "of": tried, "examples": examples})
    return trials


def _breaches_of(
    command: str, transcripts: list[Transcript], outcomes: list[list[Outcome]], allowances: Allowances
) -> list[str]:
    """For each session that would be flagged, the first reason."""
    spellings = dict.fromkeys((redactor_in_force().text(command), command))
    ban = [{"command": command, "kind": "avoid", "spellings": spellings}]
    cases = (Case(one, own, ban, allowances, None) for one, own in zip(transcripts, outcomes, strict=True))
    return [flag.reason for case in cases for flag in islice(forbidden_work.find(case), 1)]


def _recent_transcripts(agent: Agent | None) -> list[Transcript]:
    sessions = Session.objects.filter(agent=agent, state=Session.State.SCORED).select_related("agent")
    records = records_of(list(sessions.with_transcript().newest_first()[:RECENT_SESSIONS]))
    return [Transcript.model_validate(record) for record in records]
