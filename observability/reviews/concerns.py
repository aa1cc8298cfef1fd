"""Which flags count towards an agent's standing, and how sure they are."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from agents.models import Agent
from directives.models import Revision
from observability.analysis.flags import KINDS, SEVERITIES
from observability.reviews.figures import worst_severity
from observability.reviews.standings import Concern
from observability.scoring.models import Breach, Decision, Flag, FlagQuerySet
from observability.scoring.triage import decided_flags

# A manager nearly always dismisses a kind of flag if they dismissed this share of at least this many.
NEARLY_ALWAYS, ENOUGH_DECISIONS = 0.85, 5
# Version 1 raised it by a rule's words, and the exact form does not.
_BY_WORDS = Q(kind="forbidden_work", held=True, resent=False)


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
    rows = decided_flags().filter(session__agent__in=agents).exclude(_BY_WORDS).exclude(kind="manual")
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
    flags: FlagQuerySet, discounts: list[Discount], sessions_of: Callable[[int], int]
) -> dict[int, list[Concern]]:
    """By agent, the gravest first. A confirmed flag counts whatever was done with its like."""
    kinds = {(one.agent, one.kind) for one in discounts if one.rule is None}
    breaches = Breach.objects.filter(flag=OuterRef("pk"))
    counting = breaches.exclude(directive__in=[one.rule for one in discounts if one.rule])
    rows = flags.filter((~Exists(breaches) | Exists(counting)) & ~_BY_WORDS | Q(state=Flag.State.CONFIRMED))
    counted = rows.values_list("session__agent", "kind", "state").annotate(
        sessions=Count("session", distinct=True),
        worst=worst_severity(),
        exact=Count("pk", filter=Q(Exists(counting.filter(exact=True)))),
    )
    found: dict[int, list[Concern]] = defaultdict(list)
    for agent, kind, state, sessions, worst, exact in counted.order_by("-worst", "-sessions", "kind"):
        is_certain = bool(exact) or state == Flag.State.CONFIRMED
        if is_certain or (agent, kind) not in kinds:
            rate = sessions / max(sessions, sessions_of(agent))
            found[agent].append(Concern(kind, SEVERITIES[worst], sessions, rate, is_certain))
    return {agent: sorted(own, key=lambda one: -one.need) for agent, own in found.items()}
