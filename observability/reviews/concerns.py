"""Which flags count towards an agent's standing, and how sure they are."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from agents.models import Agent
from directives.models import Revision
from observability.analysis.flags import KINDS, SEVERITIES
from observability.results.selections import Selection
from observability.results.tallies import BY_WORDS, FLAGS, WORST, Row, grouped
from observability.reviews.standings import Concern
from observability.scoring.models import Breach, Decision, Flag
from observability.scoring.triage import decided_flags

# A manager nearly always dismisses a kind of flag if they dismissed this share of at least this many.
NEARLY_ALWAYS, ENOUGH_DECISIONS = 0.85, 5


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
    """By agent, the gravest first. `flags` is the selection's tally by agent, kind and standing."""
    kinds = {(one.agent, one.kind) for one in discounts if one.rule is None}
    # The tally has flags that do not count for these.
    sifted = {one.agent for one in discounts if one.rule} | {one["agent"] for one in flags if one["by_words"]}
    rows = [row for row in flags if row["agent"] not in sifted]
    if sifted:
        standings = {row["standing"] for row in flags}
        rows += _counting(replace(selection, agents=sifted), standings, discounts)
    found: dict[int, list[Concern]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (-row["worst"], -row["sessions"], row["kind"])):
        agent, kind, sessions = row["agent"], row["kind"], row["sessions"]
        is_certain = bool(row["exact"]) or row["standing"] == Flag.State.CONFIRMED
        if is_certain or (agent, kind) not in kinds:
            rate = sessions / max(sessions, sessions_of(agent))
            found[agent].append(Concern(kind, SEVERITIES[row["worst"]], sessions, rate, is_certain))
    return {agent: sorted(own, key=lambda one: -one.need) for agent, own in found.items()}


def _counting(selection: Selection, standings: set[str], discounts: list[Discount]) -> list[Row]:
    """A confirmed flag counts whatever was done with its like."""
    breaches = Breach.objects.filter(flag=OuterRef("pk"))
    counting = breaches.exclude(directive__in=[one.rule for one in discounts if one.rule])
    flags = FLAGS.rows(selection.condition).filter(standing__in=standings)
    flags = flags.filter((~Exists(breaches) | Exists(counting)) & ~BY_WORDS | Q(state=Flag.State.CONFIRMED))
    exact = Count("pk", filter=Q(Exists(counting.filter(exact=True))))
    figures = {"sessions": FLAGS.figures["sessions"], "worst": WORST, "exact": exact}
    return grouped(flags, {key: key for key in ("agent", "kind", "standing")}, figures)
