"""Trying a directive while it is being written: is it sound, and what would it cover?"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from agents.models import Agent, Session
from agents.roster import find_agent
from agents.stored import records_of
from agents.summary import Outcome, outcomes_of
from agents.transcript import Transcript
from directives.advice import advise
from directives.matchers import DEFAULT_MATCHER, matcher_named
from directives.models import Directive
from directives.terms import Terms
from observability.scoring.models import Preview

RECENT_SESSIONS = 40
MAX_AGENTS = 3
MAX_DIRECTIVES = 10
EXAMPLES = 3
_KEPT_FOR = timedelta(hours=1)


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
    agent, matcher = find_agent(name), matcher_named(DEFAULT_MATCHER, download=False)
    active = Directive.objects.filter(agent=agent, state=Directive.State.ACTIVE).exclude(
        pk=preview.editing_id or 0
    )
    existing = list(active.values("command", "kind"))
    # Beside the agent's other directives, as scoring will see it: a word's weight depends on them.
    commands = [one["command"] for one in drafts] + [
        one["command"] for one in existing if one["kind"] == "do"
    ]
    outcomes = _recent_outcomes(agent)
    served = [{match.directive for match in matches} for matches in matcher.match(outcomes, commands)]
    trials = []
    for index, draft in enumerate(drafts):
        covered = [outcome.text for outcome, found in zip(outcomes, served, strict=True) if index in found]
        others = [one["command"] for one in (*existing, *drafts[:index]) if one["kind"] == draft["kind"]]
        advice = [one.text for one in advise(draft["command"], draft["kind"], others, matcher)]
        examples = list(dict.fromkeys(covered))[:EXAMPLES]
        trials.append(
            draft | {"advice": advice, "covered": len(covered), "of": len(outcomes), "examples": examples}
        )
    return trials


def _recent_outcomes(agent: Agent | None) -> list[Outcome]:
    sessions = Session.objects.filter(agent=agent, state=Session.State.SCORED).select_related("agent")
    records = records_of(list(sessions.with_transcript().newest_first()[:RECENT_SESSIONS]))
    return [outcome for record in records for outcome in outcomes_of(Transcript.model_validate(record))]
