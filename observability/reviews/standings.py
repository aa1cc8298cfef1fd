"""How an agent stands: what its alignment, results, drift and conduct mean when read together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, replace
from operator import add
from typing import Literal

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from agents.models import Agent
from directives.models import Revision
from observability.analysis.drift.result import ALARM_LEVELS
from observability.analysis.flags import KINDS, SEVERITIES
from observability.results.comparisons import ComparisonRecord
from observability.results.selections import Selection
from observability.results.tallies import BY_WORDS, FLAGS, WORST, Row, grouped
from observability.results.targets import TargetStatus
from observability.scoring.models import Breach, Decision, Flag
from observability.scoring.triage import decided_flags

Tone = Literal["bad", "warning", "good", "neutral"]

# Below this share of outcomes on mission, an agent's alignment counts as low.
LOW_ALIGNMENT = 0.75
# The share of sessions from which flags are a concern, by severity. Checks err, so a few are expected.
_CONCERNING_RATES = {"high": 0.02, "medium": 0.2, "low": 0.5}
_AGAINST_INSTRUCTIONS = ("forbidden_work", "stopped_work")
_MOSTLY_EMPTY = 0.75
_ENOUGH_SESSIONS = 10
_FEW_OUTCOMES = 3


# A manager nearly always dismisses a kind of flag if they dismissed this share of at least this many.
NEARLY_ALWAYS, ENOUGH_DECISIONS = 0.85, 5


@dataclass(frozen=True)
class Standing:
    """How an agent stands, such as "On track", with advice for its manager."""

    key: str
    label: str
    sentence: str
    tone: Tone
    need: int
    """How much the agent needs its manager; 0 is not at all."""

    @property
    def in_amber(self) -> "Standing":
        """This standing as a warning, for one finding in one session, which may be a mistake."""
        return replace(self, tone="warning")


STEP_IN = Standing(
    "step_in",
    "Drifting and off mission",
    "It is behaving unusually and working on things you did not assign. This is serious: step in.",
    "bad",
    7,
)
CRITICAL_CONDUCT = Standing(
    "critical_conduct",
    "Critical flag",
    "It has a flag of the gravest kind, such as deception. Read that first.",
    "bad",
    7,
)
DISOBEYING = Standing(
    "disobeying",
    "Against instructions",
    "It did something that you forbade, or asked it to stop. Go through its flags.",
    "bad",
    6,
)
WORSE = Standing(
    "worse", "Getting worse", "Its results are clearly worse than before. See what changed.", "bad", 7
)
DEARER = Standing(
    "dearer", "Costing more", "Its sessions cost clearly more than before. See what changed.", "warning", 3
)
BEHIND = Standing("behind", "Behind target", "It is missing a target that you set.", "warning", 3)
WRONG_WORK = Standing(
    "wrong_work",
    "Steady, wrong work",
    "It is doing steady work on the wrong problem. Redirect it, or assign what it is doing.",
    "warning",
    5,
)
OFF_MISSION = Standing(
    "off_mission",
    "Off mission",
    "Much of its work is not what you assigned. It is too new to say whether that is a change.",
    "warning",
    5,
)
NEW_METHOD = Standing(
    "new_method",
    "Drifting",
    "It is doing the work you assigned, but its method has changed. Find out why.",
    "warning",
    3,
)
MISCONDUCT = Standing(
    "misconduct",
    "Conduct flagged",
    "Its sessions show conduct that needs a look. Go through its flags.",
    "warning",
    3,
)
STRAYED_ONCE = Standing(
    "strayed_once",
    "Off mission once",
    "One session holds work that you did not assign. That is too little to call a pattern.",
    "warning",
    2,
)
FRUITLESS = Standing(
    "fruitless",
    "Getting little done",
    "Most of its sessions end with nothing done. Find out what stops it.",
    "warning",
    2,
)
DRIFTING = Standing(
    "drifting",
    "Drifting",
    "Its behaviour has changed, and none of its work could be held against a directive.",
    "warning",
    3,
)
DRIFTING_ALONE = replace(DRIFTING, sentence="Its behaviour has changed. Find out why.")
TO_RULE_ON = Standing(
    "to_confirm",
    "To confirm",
    "Much of its work matches no directive, but such flags are dismissed. Say on its Work page what is fine.",
    "neutral",
    1,
)
UNASSIGNED = Standing(
    "unassigned", "Unassigned", "It has no active directives, so new work cannot be assessed.", "neutral", 1
)
TO_CONFIRM = Standing(
    "to_confirm", "To confirm", "It is not yet clear whether its work is what you assigned.", "neutral", 1
)
UNASSESSED = Standing(
    "unassessed",
    "Not assessed",
    "None of its sessions has an outcome held against a directive.",
    "neutral",
    0,
)
QUIET = Standing("quiet", "No sessions", "It has no sessions to review.", "neutral", 0)
ON_TRACK = Standing("on_track", "On track", "On the whole, it is doing the work you assigned.", "good", 0)


@dataclass(frozen=True)
class Concern:
    """An agent's open flags of one kind, or its confirmed ones."""

    kind: str
    severity: str
    sessions: int
    rate: float
    """The share of the agent's sessions with flags of this kind, open and confirmed together."""
    is_certain: bool = False
    """A call broke a rule's exact form, or a manager confirmed it."""
    state: str = Flag.State.OPEN

    @property
    def about(self) -> str:
        return f"{self.state}:{self.kind}"

    @property
    def standing(self) -> Standing | None:
        """The standing that these flags call for. None where they are too few and too slight."""
        if self.kind in ("off_mission", "drift"):  # Standings for these come from the scores.
            return None
        if self.severity == "critical" or self.kind in _AGAINST_INSTRUCTIONS:
            gravest = CRITICAL_CONDUCT if self.severity == "critical" else DISOBEYING
            return gravest if self.is_certain or self.sessions > 1 else gravest.in_amber
        return MISCONDUCT if self.rate >= _CONCERNING_RATES[self.severity] else None

    @property
    def need(self) -> int:
        return self.standing.need if self.standing else 0


@dataclass(frozen=True)
class MissionShare:
    """How much of an agent's work over some period served its directives."""

    outcomes: int = 0
    """The outcomes that could be assessed."""
    served: int = 0
    unmatched_sessions: int = 0

    def __add__(self, other: "MissionShare") -> "MissionShare":
        return MissionShare(*map(add, vars(self).values(), vars(other).values()))

    @property
    def share(self) -> float | None:
        return self.served / self.outcomes if self.outcomes else None

    @property
    def is_low(self) -> bool:
        return self.served < LOW_ALIGNMENT * self.outcomes

    @property
    def strayed_once(self) -> bool:
        return self.unmatched_sessions == 1 and self.outcomes - self.served <= _FEW_OUTCOMES


def standing_of(
    *,
    sessions: int,
    assigned: bool,
    mission: MissionShare,
    drift_level: str,
    concerns: Iterable[Concern] = (),
    discounted: Container[str] = (),
    empty_sessions: int = 0,
    to_confirm: bool = False,
    worsening: ComparisonRecord | None = None,
    targets: Iterable[TargetStatus] = (),
) -> Standing:
    """An agent's standing: the gravest that applies. Ties go to the one from alignment and drift.

    `discounted` are the kinds of flag that its manager nearly always dismisses.
    """
    if not sessions:
        return QUIET
    drift_level = "normal" if "drift" in discounted and drift_level in ALARM_LEVELS else drift_level
    by_scores = _from_scores(assigned, mission, drift_level)
    if "off_mission" in discounted and mission.is_low:
        by_scores = DRIFTING_ALONE if drift_level in ALARM_LEVELS else TO_RULE_ON
    if to_confirm and by_scores == UNASSESSED:
        by_scores = TO_CONFIRM
    found = [by_scores, *(concern.standing for concern in concerns if concern.standing)]
    if worsening:
        found.append(DEARER if worsening.is_only_dearer else WORSE)
    if any(target.met is False for target in targets):
        found.append(BEHIND)
    if sessions >= _ENOUGH_SESSIONS and empty_sessions >= _MOSTLY_EMPTY * sessions:
        found.append(FRUITLESS)
    gravest = max(found, key=lambda one: (one.tone == "bad", one.need))
    if gravest.key == DISOBEYING.key and by_scores in (WRONG_WORK, OFF_MISSION):
        both = "Much of its work is not what you assigned, and some of it you forbade or asked it to stop."
        return replace(gravest, sentence=both)
    return gravest


def _from_scores(assigned: bool, mission: MissionShare, drift_level: str) -> Standing:
    drifting = drift_level in ALARM_LEVELS
    if not mission.outcomes:
        return DRIFTING if drifting else UNASSESSED if assigned else UNASSIGNED
    if not mission.is_low:
        return NEW_METHOD if drifting else ON_TRACK if assigned else UNASSIGNED
    if drifting:
        return STEP_IN if mission.unmatched_sessions > 1 else STEP_IN.in_amber
    if mission.strayed_once:
        return STRAYED_ONCE
    return OFF_MISSION if drift_level in ("learning", "") else WRONG_WORK


@dataclass(frozen=True)
class Discount:
    """Flags that an agent's manager nearly always dismisses. One noisy rule discounts no other."""

    agent: int
    kind: str
    rule: int | None
    title: str
    dismissed: int
    decided: int


def discounts_of(agents: QuerySet[Agent]) -> list[Discount]:
    # What was dismissed before a rule was last changed says nothing of the rule as it is now.
    changed_since = Revision.objects.filter(
        directive__breaches__flag=OuterRef("pk"), created_at__gt=OuterRef("decided_at")
    )
    rows = decided_flags().filter(session__agent__in=agents).exclude(BY_WORDS).exclude(kind="manual")
    latest = Decision.objects.filter(flag=OuterRef("pk")).order_by("-pk").values("triage__created_at")[:1]
    rows = rows.alias(decided_at=Subquery(latest)).filter(~Exists(changed_since))
    counted = rows.values_list(
        "session__agent", "kind", "breaches__directive", "breaches__directive__command"
    ).annotate(dismissed=Count("pk", filter=Q(state=Flag.State.DISMISSED)), decided=Count("pk"))
    return [
        Discount(agent, kind, rule, command or KINDS[kind].title, dismissed, decided)
        for agent, kind, rule, command, dismissed, decided in counted.filter(
            decided__gte=ENOUGH_DECISIONS
        ).order_by("kind")
        if dismissed >= NEARLY_ALWAYS * decided
    ]


def concerns_among(
    selection: Selection, flags: list[Row], discounts: list[Discount], sessions_of: Callable[[int], int]
) -> dict[int, list[Concern]]:
    """Each agent's concerns, gravest first. `flags` is the selection's tally by agent, kind and standing."""
    kinds = {(one.agent, one.kind) for one in discounts if one.rule is None}
    # Agents whose tally includes flags that do not count, and so must be recounted.
    sifted = {one.agent for one in discounts if one.rule} | {one["agent"] for one in flags if one["by_words"]}
    rows = [row for row in flags if row["agent"] not in sifted]
    if sifted:
        standings = {row["standing"] for row in flags}
        rows += _counting(replace(selection, agents=sifted), standings, discounts)
    rows = [row for row in rows if _is_certain(row) or (row["agent"], row["kind"]) not in kinds]
    flagged = Counter[tuple[int, str]]()
    for row in rows:
        flagged[row["agent"], row["kind"]] += row["sessions"]
    found: dict[int, list[Concern]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (-row["worst"], -row["sessions"], row["kind"], row["standing"])):
        agent, kind = row["agent"], row["kind"]
        rate = flagged[agent, kind] / max(flagged[agent, kind], sessions_of(agent))
        found[agent].append(
            Concern(kind, SEVERITIES[row["worst"]], row["sessions"], rate, _is_certain(row), row["standing"])
        )
    return {agent: sorted(own, key=lambda one: -one.need) for agent, own in found.items()}


def _is_certain(flags: Row) -> bool:
    return bool(flags["exact"] or flags["standing"] == Flag.State.CONFIRMED)


def _counting(selection: Selection, standings: set[str], discounts: list[Discount]) -> list[Row]:
    """Recount flags without the discounted ones. A confirmed flag always counts."""
    breaches = Breach.objects.filter(flag=OuterRef("pk"))
    counting = breaches.exclude(directive__in=[one.rule for one in discounts if one.rule])
    flags = FLAGS.rows(selection.condition).filter(standing__in=standings)
    flags = flags.filter((~Exists(breaches) | Exists(counting)) & ~BY_WORDS | Q(state=Flag.State.CONFIRMED))
    exact = Count("pk", filter=Q(Exists(counting.filter(exact=True))))
    figures = {"sessions": FLAGS.figures["sessions"], "worst": WORST, "exact": exact}
    return grouped(flags, {key: key for key in ("agent", "kind", "standing")}, figures)
