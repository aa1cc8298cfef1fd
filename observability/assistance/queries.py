"""What the pages show of assistance: open drafts, expected costs, and how often managers overrule it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, Q
from django.utils import timezone

from agents.models import Agent, Session, Tool
from agents.tools import behaviour_of
from directives.models import Directive, Ruling
from directives.rules.form import Sentence, in_words
from directives.targets import SHARES
from directives.terms import Terms
from observability.analysis.second_opinion import DOUBTFUL_KINDS, Doubts, SecondOpinion
from observability.assistance.actions import in_doubt
from observability.assistance.backlog import OpenQuestions
from observability.llm import Prompt, expected_usage
from observability.results.measures import label_of
from observability.scoring.models import Correction, Flag, ModelDraft, Placement, Referral
from observability.scoring.query_plans import unindexed
from observability.scoring.referrals import RECENT
from observability.scoring.rules import forms_of

_SAMPLE = 10
_MOST_READ = 2000


_LATEST = 1000

Overruled = tuple[bool | None, bool | None]
"""Whether a manager overruled the local answer, and the model's. Each is None where there was no answer."""


class OpenDraft(NamedTuple):
    """A model's draft that waits for a manager's approval."""

    draft: ModelDraft
    terms: Terms
    """The directive's terms, if the draft were accepted."""

    @property
    def sentence(self) -> Sentence:
        if target := self.terms.target:
            amount = f"{target.threshold * 100:g}%" if target.measure in SHARES else f"{target.threshold:g}"
            side = "at least" if target.at_most is None else "at most"
            return [(f"{label_of(target.measure)} {side} ", False), (amount, True)]
        return in_words(self.terms.rule) if self.terms.rule else []


def open_drafts(directives: Iterable[Directive]) -> list[OpenDraft]:
    """The drafts awaiting approval, less those for an earlier wording or a rule that has got a form since."""
    own = ModelDraft.objects.filter(
        directive__in=list(directives),
        directive__state=Directive.State.ACTIVE,
        directive__meant_as_work=False,
        command=F("directive__command"),
        declined=False,
    )
    drafts = [one for one in own.select_related("directive__agent").order_by("pk") if one.changes]
    forms = forms_of([one.directive for one in drafts])
    found = (
        OpenDraft(one, one.directive.terms.changed(one.changes or {}))
        for one in drafts
        if one.directive.kind != Directive.Kind.TARGET and not forms.get(one.directive_id)
    )
    return [one for one in found if one.terms != one.draft.directive.terms]


@dataclass(frozen=True)
class AssistanceEstimate:
    """What some calls would cost, scaled up from the prompts that this installation's own rows would make."""

    calls: int
    tokens: int
    usd: float | None

    @classmethod
    def scaled(cls, model: str, sample: Sequence[Prompt], by: float) -> "AssistanceEstimate":
        usage = expected_usage(model, sample)
        usd = usage.cost_usd if sample else 0
        return cls(round(len(sample) * by), round((usage.tokens or 0) * by), usd and usd * by)


def estimates(model: str) -> tuple[AssistanceEstimate, AssistanceEstimate]:
    """Two cost estimates: one-off for today's tools, kinds and directives, and for a week like the last."""
    agents = Agent.objects.filter(exclusions=None)
    backlogs = [OpenQuestions(agent) for agent in agents.order_by("-pk")[:_SAMPLE]]
    once = [one.prompt for own in backlogs for one in (*own.tools(), *own.drafts(), *own.matches())]
    latest = Session.objects.order_by("-pk").values("pk")[:_MOST_READ]
    doubtful = in_doubt().filter(unindexed(agent__in=agents), pk__in=latest)
    in_a_week = Session.objects.filter(started_at__gt=timezone.now() - RECENT).count()
    weekly = [
        OpenQuestions(one.agent).session(one, Doubts(ending=True)).prompt
        for one in doubtful.select_related("agent").newest_first()[:_SAMPLE]
    ]
    return (
        AssistanceEstimate.scaled(model, once, agents.count() / max(1, len(backlogs))),
        AssistanceEstimate.scaled(
            model, weekly, doubtful.count() * max(1, in_a_week / _MOST_READ) / max(1, len(weekly))
        ),
    )


@dataclass(frozen=True)
class OverruleRate:
    """How many answers managers overruled, of those that they decided on."""

    overruled: int
    decided: int

    @classmethod
    def of(cls, cases: Iterable[bool | None]) -> "OverruleRate":
        known = [one for one in cases if one is not None]
        return cls(sum(known), len(known))

    @property
    def share(self) -> float | None:
        return self.overruled / self.decided if self.decided else None


def overrule_rates() -> list[tuple[str, OverruleRate, OverruleRate]]:
    subjects = {
        "Kinds of work": _work(),
        "What a tool does": _tools(),
        "Endings": _endings(),
        "Flags": _flags(),
    }
    return [
        (title, OverruleRate.of(local for local, _ in cases), OverruleRate.of(model for _, model in cases))
        for title, cases in ((title, list(found)) for title, found in subjects.items())
    ]


def _work() -> Iterator[Overruled]:
    """Whether rulings overruled each answer. Skips those that made a directive or kind: another question."""
    rulings = Ruling.objects.latest_of_each_kind().filter(made_directive=False, made_kind=False)[:_LATEST]
    by_kind = {ruling.kind_id: ruling for ruling in rulings}
    # A ruled kind is not put to the model again when directives change. To count it for the local models
    # alone from then on would flatter the model.
    lost = Q(by_model__isnull=True, kind__named_by_model=True)
    placements = Placement.objects.filter(~lost, kind__in=by_kind).select_related("directive_set")
    for one in {each.kind_id: each for each in placements.order_by("directive_set__moment")}.values():
        wanted, given = (
            by_kind[one.kind_id].directive_id,
            [each["pk"] for each in one.directive_set.directives],
        )
        if given and wanted in (None, *given):
            local, model = [pk for pk, _ in one.served], one.by_model and one.by_model["served"]
            yield _differs(local, wanted), _differs(model, wanted) if one.by_model else None


def _differs(served: list[int], wanted: int | None) -> bool:
    return wanted not in served if wanted else bool(served)


def _tools() -> Iterator[Overruled]:
    for tool in Tool.objects.exclude(role="").order_by("-pk")[:_LATEST]:
        local = behaviour_of(tool.name, tool.declaration).role
        yield local != tool.role, tool.role_by_model != tool.role if tool.role_by_model else None


def _endings() -> Iterator[Overruled]:
    standing = Correction.objects.filter(message_count=F("session__message_count")).exclude(ending="")
    for ending, read in standing.order_by("-pk").values_list("ending", "session__score__details__result")[
        :_LATEST
    ]:
        if (by := (read or {}).get("decided_by")) == "model":
            yield read["first_guess"] and read["first_guess"] != ending, read["ending"] != ending
        elif by in ("local", "facts"):
            yield read["ending"] != ending, None


def _flags() -> Iterator[Overruled]:
    """Whether managers overruled each answer on the flags that rest on reading language."""
    decided = Flag.objects.filter(
        state__in=(Flag.State.CONFIRMED, Flag.State.DISMISSED), session__expired_at=None
    )
    read = Q(kind__in=DOUBTFUL_KINDS) | Q(kind="forbidden_work", session__referral__isnull=False)
    rows = decided.filter(read).order_by("-pk")
    for kind, reason, subject, state, stored in rows.values_list(
        "kind", "reason", "subject", "state", "session__referral__opinion"
    )[:_LATEST]:
        opinion, is_wrong = SecondOpinion.model_validate(stored or {}), state == Flag.State.DISMISSED
        if kind in DOUBTFUL_KINDS:
            stands = opinion.on_flag(kind, reason)
            yield is_wrong, is_wrong if stands else None
        elif any(command[:200] == subject and one for command, one in opinion.rules.items()):
            yield None, is_wrong
    for stored in Referral.objects.filter(opinion__restored__0__isnull=False).values_list(
        "opinion", flat=True
    )[:_LATEST]:
        yield from [(None, True)] * len(stored["restored"])
