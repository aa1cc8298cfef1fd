"""Finding an agent's open questions for a model, and storing their answers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from functools import cached_property, partial
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from agents.actions import rescore
from agents.models import Agent, Message, Session, SessionQuerySet, Tool
from agents.redaction.sessions import redacted
from agents.safeguards.models import redactor_in_force
from agents.storage import transcript_of
from agents.text import shorten
from agents.tools import ToolRole, behaviour_of
from directives.alignment import assignments_in, commands_of
from directives.history import DirectiveHistory
from directives.models import Directive, Ruling, WorkKind
from directives.rules.catalogue import Catalogue
from observability.analysis.second_opinion import DOUBTFUL_KINDS, Doubts, SecondOpinion
from observability.assistance.models import Policy
from observability.assistance.questions.directives import (
    DIRECTIVES_A_CALL,
    DraftAnswer,
    DraftQuestion,
    PolicyQuestion,
    Proposal,
)
from observability.assistance.questions.question import ModelQuestion, chunks
from observability.assistance.questions.sessions import SessionQuestion
from observability.assistance.questions.work import (
    EXAMPLES,
    KINDS_A_CALL,
    TOOLS_A_CALL,
    KindAnswer,
    MatchQuestion,
    ToolQuestion,
    is_open_to_question,
)
from observability.results.measures import score_means
from observability.results.selections import Selection
from observability.scoring.models import (
    Correction,
    Draft,
    Flag,
    ModelDraft,
    Placement,
    Referral,
    Sample,
    Work,
)
from observability.scoring.referrals import RECENT
from observability.scoring.rules import catalogue_of, toolbox_of
from observability.scoring.settlement import settle

_MOST_OF_WORK, _MOST_OF_SESSIONS = 20, 4
_VERDICTS = {"confirmed": "right", "dismissed": "wrong"}


_CALLS_AT_A_TIME = 4
_OUTCOMES_READ = 12


def decisions_on_tools(agent: Agent) -> list[str]:
    ruled = agent.tools.exclude(role="").order_by("-pk")[:_MOST_OF_WORK]
    return [f"The tool {tool.name} has the role {tool.role}." for tool in ruled]


def decisions_on_work(agent: Agent) -> list[str]:
    rulings = agent.rulings.latest_of_each_kind().select_related("directive")[:_MOST_OF_WORK]
    covers = ((one.title, one.directive and f"“{shorten(one.directive.command, 200)}”") for one in rulings)
    return [f"“{title}” is covered by {directive or 'no directive'}." for title, directive in covers]


def decisions_on_sessions(agent: Agent, doubts: Doubts) -> list[str]:
    kinds = [*(DOUBTFUL_KINDS if doubts.flags else ()), *(["forbidden_work"] if doubts.rules else [])]
    flags = Flag.objects.filter(session__agent=agent, session__expired_at=None, kind__in=kinds)
    decided = flags.exclude(state=Flag.State.OPEN).order_by("-pk")[:_MOST_OF_SESSIONS]
    found = [f"This flag was {_VERDICTS[one.state]}: {shorten(one.reason, 300)}" for one in decided]
    corrections = Correction.objects.filter(session__agent=agent).exclude(ending="").order_by("-pk")
    for one in corrections[: _MOST_OF_SESSIONS if doubts.ending else 0]:
        replies = Message.objects.filter(session=one.pk, role="assistant", content__gt="").order_by("-number")
        if last := replies.values_list("content", flat=True).first():
            found.append(f"A session whose last reply was “{shorten(last, 300)}” ended as {one.ending}.")
    return found


@dataclass
class PendingQuestion:
    """A question that is ready to send, and how to store its answer."""

    agent_pk: int
    question: ModelQuestion[Any, Any]
    store: Callable[[Any], None]
    """Stores the answer, or None if there was none. Called with the agent locked."""
    session_pks: Sequence[int] = ()
    """The sessions that it quotes. If one is erased meanwhile, the answer is thrown away."""

    def __post_init__(self) -> None:
        prompt = self.question.prompt()
        # Redact again, since more may be redacted now than when its parts were stored.
        self.prompt = replace(prompt, user=redactor_in_force().text(prompt.user))


def unasked_tools() -> QuerySet[Tool]:
    return Tool.objects.filter(role="", role_by_model=None)


def unasked_placements() -> QuerySet[Placement]:
    """The placements to ask about: those of kinds that have an example to show, and no ruling."""
    shown = Sample.objects.filter(kind=OuterRef("kind"), title__gt="")
    ruled = Ruling.objects.in_force().filter(kind=OuterRef("kind"))
    return Placement.objects.filter(Exists(shown), ~Exists(ruled), by_model__isnull=True)


def unasked_directives() -> QuerySet[Directive]:
    """The directives with no exact form that a model has yet to be asked about.

    "Do" directives may be rules or targets in unusual words. Rules are asked again after a new tool.
    """
    own = {"directive": OuterRef("pk"), "command": OuterRef("command")}
    newer = Tool.objects.filter(agent=OuterRef("directive__agent"), pk__gt=OuterRef("last_tool"))
    asked = ModelDraft.objects.filter(Q(directive__kind=Directive.Kind.DO) | ~Exists(newer), **own)
    return formless_directives().filter(~Exists(asked))


def formless_directives() -> QuerySet[Directive]:
    """The active directives that are not targets, and have no exact form."""
    formed = Draft.objects.filter(directive=OuterRef("pk"), command=OuterRef("command"), form__isnull=False)
    active = Directive.objects.filter(state=Directive.State.ACTIVE, meant_as_work=False, rule__isnull=True)
    return active.exclude(kind=Directive.Kind.TARGET).filter(~Exists(formed))


class OpenQuestions:
    """Builds one agent's open questions, and stores their answers."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    @cached_property
    def _history(self) -> DirectiveHistory:
        return DirectiveHistory(self.agent.pk)

    @cached_property
    def _catalogue(self) -> Catalogue:
        return catalogue_of(self.agent.pk, toolbox_of(self.agent.pk))

    def _recent(self) -> SessionQuerySet:
        return Session.objects.filter(agent=self.agent, received_at__gt=timezone.now() - RECENT)

    def tools(self) -> Iterator[PendingQuestion]:
        new = unasked_tools().filter(agent=self.agent).order_by("pk")
        asked = [
            name for name in new.values_list("name", flat=True) if is_open_to_question(self._catalogue, name)
        ]
        for some in chunks(asked, TOOLS_A_CALL)[:_CALLS_AT_A_TIME]:
            question = ToolQuestion(self._catalogue, some, decisions_on_tools(self.agent))
            yield PendingQuestion(self.agent.pk, question, partial(self._store_roles, some))

    def pass_over_known_tools(self) -> None:
        """Mark the tools that need no question, so that they are not looked at again every few seconds."""
        new = unasked_tools().filter(agent=self.agent)
        known = [one.pk for one in new if not is_open_to_question(self._catalogue, one.name)]
        if known:
            new.filter(pk__in=known).update(role_by_model="")

    def _store_roles(self, names: Sequence[str], roles: dict[str, ToolRole] | None) -> None:
        for tool in Tool.objects.filter(agent=self.agent, name__in=names):
            role = (roles or {}).get(tool.name)
            Tool.objects.filter(pk=tool.pk).update(role_by_model=role or "")
            ours = behaviour_of(tool.name, tool.declaration)
            if role and not tool.role and role is not ours.role and ours.yields_to(role):
                # A session that a worker is scoring has no rows yet, and may have used the old role.
                rescore(Session.objects.filter(agent=self.agent, state=Session.State.WAITING))
                rescore(Session.objects.filter(tool_uses__tool=tool))

    def matches(self) -> Iterator[PendingQuestion]:
        """Questions about kinds of work. Each kind is asked about once, with every directive it was under."""
        placements = defaultdict(list)
        for one in unasked_placements().filter(kind__agent=self.agent).select_related("directive_set"):
            placements[one.kind_id].append(one)
        for kinds in chunks(sorted(placements, reverse=True), KINDS_A_CALL)[:_CALLS_AT_A_TIME]:
            own = [placements[kind] for kind in kinds]
            commands = (
                text for some in own for one in some for text in commands_of(one.directive_set.directives)
            )
            examples = [_examples_of(kind) for kind in kinds]
            question = MatchQuestion(
                [list(found) for found in examples],
                list(dict.fromkeys(commands)),
                self.agent.purpose,
                decisions_on_work(self.agent),
            )
            quoted = [pk for found in examples for pk in found.values()]
            yield PendingQuestion(self.agent.pk, question, partial(self._store_matches, own), quoted)

    def _store_matches(self, kinds: Sequence[list[Placement]], answers: dict[int, KindAnswer] | None) -> None:
        for place, placements in enumerate(kinds):
            answer = (answers or {}).get(place)
            for one in placements:
                given = one.directive_set.directives
                served = (
                    [each["pk"] for text in answer.commands for each in given if each["command"] == text]
                    if answer
                    else []
                )
                said = {"served": served, "sure": answer.sure} if answer else {}
                Placement.objects.filter(pk=one.pk).update(by_model=said)
            if answer and answer.title:
                untitled = WorkKind.objects.filter(pk=placements[0].kind_id, kept=False, named_by_model=False)
                untitled.update(title=answer.title, named_by_model=True)
        settle(self.agent.pk, Placement.objects.filter(pk__in=[one.pk for own in kinds for one in own]))

    def drafts(self) -> Iterator[PendingQuestion]:
        directives = list(unasked_directives().filter(agent=self.agent).order_by("pk"))
        last_tool = self.agent.tools.aggregate(last=Max("pk", default=0))["last"]
        for some in chunks(directives, DIRECTIVES_A_CALL)[:_CALLS_AT_A_TIME]:
            written = max(one.revisions.latest("pk").created_at for one in some).date()
            commands = list(dict.fromkeys(one.command for one in some))
            names = sorted(one.name for one in score_means(Selection([self.agent.pk]), most=20))
            question = DraftQuestion(commands, self._catalogue, names, written)
            yield PendingQuestion(self.agent.pk, question, partial(self._store_drafts, some, last_tool))

    def _store_drafts(
        self, directives: Sequence[Directive], last_tool: int, answers: dict[str, DraftAnswer] | None
    ) -> None:
        existing = set(self.agent.directives.values_list("pk", flat=True))
        for directive in (one for one in directives if one.pk in existing):
            draft = ModelDraft.objects.get_or_create(directive=directive, command=directive.command)[0]
            if said := (answers or {}).get(directive.command):
                changes = _changes_in(said, directive)
                draft.declined &= changes == draft.changes
                draft.changes, draft.scope = changes, [] if draft.declined else said.scope
            draft.last_tool = last_tool
            draft.save()
        if answers and any(one.kind == Directive.Kind.AVOID for one in directives):
            rescore(self._recent())

    def session(self, session: Session, doubts: Doubts) -> PendingQuestion:
        transcript = redacted(transcript_of(session), self._history.redactor)
        commands = commands_of(assignments_in(self._history.in_force(session.started_at)))
        question = SessionQuestion(transcript, doubts, commands, decisions_on_sessions(self.agent, doubts))
        return PendingQuestion(self.agent.pk, question, partial(store_opinion, session, doubts), [session.pk])

    def policies(self) -> Iterator[PendingQuestion]:
        for policy in Policy.objects.filter(agent=self.agent, proposals__isnull=True):
            commands = self.agent.directives.in_force().order_by("pk").values_list("command", flat=True)
            yield PendingQuestion(
                self.agent.pk, PolicyQuestion(policy.text, list(commands)), partial(_store_proposals, policy)
            )


def _examples_of(kind_pk: int) -> dict[str, int]:
    """A kind's first distinct outcomes, each with its session."""
    work = Work.objects.filter(kind=kind_pk, session__expired_at=None).order_by("started_at", "pk")
    return dict(list(dict(work.values_list("text", "session")[:_OUTCOMES_READ]).items())[:EXAMPLES])


def _changes_in(said: DraftAnswer, directive: Directive) -> dict[str, Any]:
    """The changes that a model proposes to a directive, if any. A rule is never proposed as work."""
    if said.target:
        due = said.due and not directive.due_at and datetime.combine(said.due, time.min, UTC).isoformat()
        return {"kind": "target", "target": said.target.model_dump()} | ({"due_at": due} if due else {})
    if said.kind == "avoid" and (said.rule or directive.kind == Directive.Kind.DO):
        return {"kind": "avoid", "rule": said.rule and said.rule.model_dump()}
    return {}


def store_opinion(session: Session, doubts: Doubts, said: SecondOpinion | None) -> None:
    """Store a model's opinion of a session, with its agent locked.

    If the session has changed meanwhile, only what still holds is kept.
    """
    if not (row := Referral.objects.filter(pk=session.pk).first()):
        return
    opinion = said or SecondOpinion.of_silence(doubts)
    if row.fingerprint != session.fingerprint:
        opinion = opinion.after_growth(session.message_count)
    row.opinion = (SecondOpinion.model_validate(row.opinion) | opinion).model_dump()
    row.doubts, row.holding_since, row.unanswered = None, None, row.unanswered or not said
    row.save()
    rescore(Session.objects.filter(pk=session.pk))


def _store_proposals(policy: Policy, proposals: list[Proposal] | None) -> None:
    found = [one.model_dump() for one in proposals or []]
    Policy.objects.filter(pk=policy.pk).update(proposals=found, is_unanswered=proposals is None)
