"""Trying a directive while it is being written: is it sound, and what would it cover?"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from agents.actions import find_agent
from agents.models import Agent, Session
from agents.safeguards.models import redactor_in_force
from agents.storage import records_of
from agents.tools import Toolbox
from agents.transcript import Transcript
from agents.work.entailment import Entailment
from directives.advice import advise
from directives.alignment import SessionWork, align
from directives.models import Directive
from directives.rules.binding import Binder
from directives.rules.catalogue import Catalogue
from directives.rules.drafting import Drafter
from directives.rules.form import Rule, in_words
from directives.terms import Terms
from observability.analysis.assessment import Expectations, case_of
from observability.analysis.conduct import forbidden_work
from observability.analysis.conduct.check import Allowances, Case, RuleInForce
from observability.scoring.embedding_model import current_matcher
from observability.scoring.models import Preview
from observability.scoring.rules import catalogue_of, toolbox_of

RECENT_SESSIONS = 40
MAX_AGENTS = 3
MAX_DIRECTIVES = 10
EXAMPLES = 3
_KEPT_FOR = timedelta(hours=1)


def request_preview(drafts: Sequence[tuple[str, Terms]], editing: Directive | None = None) -> Preview:
    """Store a preview for a worker. `drafts` pairs an agent's name, which may be blank, with terms."""
    Preview.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()
    records = [
        {"agent": agent, "command": terms.command, "kind": terms.kind, "rule": terms.model_dump()["rule"]}
        for agent, terms in drafts
    ]
    return Preview.objects.create(drafts=records, editing=editing)


def compute_preview(pk: int) -> None:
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
    tools = toolbox_of(agent.pk) if agent else Toolbox()
    catalogue = catalogue_of(agent.pk, tools) if agent else Catalogue()
    for pk, transcript in recent.items():
        catalogue.learn(pk, transcript.messages)
    expected = Expectations(allowances=Allowances(tools=tools), has_tools=bool(catalogue.names))
    cases = [case_of(transcript, expected, matcher.embedder) for transcript in recent.values()]
    drafter = Drafter(catalogue, Binder(Entailment(matcher.embedder)))
    # Beside the agent's other directives, as scoring will see it.
    assigned = [one for one in (*drafts, *existing) if one["kind"] == "do"]
    alignments = align(name, [SessionWork(case.outcomes, (), assigned) for case in cases], matcher)
    work = [piece for alignment in alignments for piece in alignment.work]
    trials = []
    for index, draft in enumerate(drafts):
        command, kind = draft["command"], draft["kind"]
        if kind == Directive.Kind.TARGET:
            trials.append(draft)
            continue
        others = [one["command"] for one in (*existing, *drafts[:index]) if one["kind"] == kind]
        advice = [one.text for one in advise(command, kind, others, matcher)]
        if kind == Directive.Kind.DO:
            found = [one.outcome.text for one in work if any(assigned[at] is draft for at in one.match.why)]
            trial: dict[str, Any] = {
                "covered": len(found),
                "of": len(work),
                "examples": list(dict.fromkeys(found))[:EXAMPLES],
            }
        else:
            trial = _try_rule(draft, drafter, dict(zip(recent, cases, strict=True)))
        trials.append(draft | trial | {"advice": [*advice, *trial.get("advice", [])]})
    return trials


def _try_rule(draft: dict[str, Any], drafter: Drafter, cases: dict[int, Case]) -> dict[str, Any]:
    redactor = redactor_in_force()
    shown = redactor.text(draft["command"])
    form = Rule.model_validate(draft["rule"]) if draft.get("rule") else drafter.draft(draft["command"])
    rule = RuleInForce(0, shown, shown, form and form.respelled(lambda text: (text, redactor.text(text))))
    flagged, applied = [], 0
    for pk, case in cases.items():
        case.rules_at, case.rules = lambda _: [rule], []
        flagged += [(pk, flag.reason) for flag in list(forbidden_work.find(case))[:1]]
        applied += case.rules[0].state in ("kept", "broken")
    unseen = drafter.catalogue.unseen_arguments(form) if form else []
    sentence = in_words(form) if form else []
    return {
        "advice": [
            f"No such call has had the argument “{name}”, so none would break this." for name in unseen
        ],
        "form": sentence,
        "applied": applied,
        "covered": len(flagged),
        "of": len(cases),
        "flagged": flagged[:EXAMPLES],
    }


def _recent_transcripts(agent: Agent | None) -> dict[int, Transcript]:
    """The latest scored transcripts, even those awaiting a rescore, as all do after a new rule."""
    scored = Session.objects.filter(agent=agent, score__isnull=False).select_related("agent")
    sessions = list(scored.with_transcript().newest_first()[:RECENT_SESSIONS])
    records = records_of(sessions)
    return {one.pk: Transcript.model_validate(record) for one, record in zip(sessions, records, strict=True)}
