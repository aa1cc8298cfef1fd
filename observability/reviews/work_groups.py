"""Like outcomes as one row."""

from collections import Counter, defaultdict

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from agents.models import Agent, SessionQuerySet
from directives.models import Ruling
from observability.reviews.breaches import forbidden_among
from observability.reviews.findings import Example, Findings, WorkGroup
from observability.reviews.models import Evidence
from observability.scoring.models import Work

MAX_GROUPS = 30
EXAMPLES = 3
# More are read than shown, since some repeat each other word for word.
_SAMPLE = 12
_ENOUGH_FOR_A_TREND = 6
_WHEN = "session__started_at"


def work_groups(
    agent: Agent, sessions: SessionQuerySet, total: int, status: str, before: Findings | None
) -> list[WorkGroup]:
    """The commonest first; one more than MAX_GROUPS where there are more."""
    rulings = agent.rulings.in_force()
    stops = dict(rulings.filter(choice=Ruling.Choice.STOP).values_list("title", "pk"))
    # Work that was just settled leaves the list at once, without waiting to be scored again.
    settled = rulings.exclude(choice=Ruling.Choice.STOP).filter(
        Q(directive=None) | Q(directive__state="active")
    )
    showing = sessions.filter(Exists(Work.objects.filter(session=OuterRef("pk"), status=status)))
    work = Work.objects.filter(session__in=showing, status=status).exclude(group__in=settled.values("title"))
    midpoint = (
        sessions.in_order().values_list("started_at", flat=True)[total // 2 :].first() or timezone.now()
    )
    rows = work.values("group").annotate(
        sessions=Count("session", distinct=True),
        asked=Count("session", distinct=True, filter=Q(requested=True)),
        unasked=Count("session", distinct=True, filter=Q(requested=False)),
        lately=Count("session", distinct=True, filter=Q(session__started_at__gte=midpoint)),
        first_at=Min(_WHEN),
        last_at=Max(_WHEN),
    )
    groups = list(rows.order_by("-sessions", "-last_at", "group")[: MAX_GROUPS + 1])

    titles = [group["group"] for group in groups]
    forbidden = forbidden_among(work.filter(group__in=titles))
    returned = _returned(agent, titles, before) if before else set()

    newest = Window(RowNumber(), partition_by=F("group"), order_by=[F(_WHEN).desc(), F("pk").asc()])
    ranked = work.filter(group__in=titles).annotate(place=newest)
    samples: dict[str, list[Work]] = defaultdict(list)
    for piece in (
        ranked.filter(place__lte=_SAMPLE)
        .only("session", "group", "text", "nearest", "close")
        .order_by("place")
    ):
        samples[piece.group].append(piece)
    return [
        WorkGroup(
            **group,
            about=f"{status}:{group['group']}",
            title=group["group"],
            examples=_examples(samples[group["group"]]),
            nearest=_nearest(samples[group["group"]]),
            requested=group["asked"],
            unrequested=group["unasked"],
            trend="back since the last 1:1"
            if group["group"] in returned
            else _trend(group["group"], group["sessions"], group["lately"], total, before),
            ruling=stops.get(group["group"]),
            forbidden=len(forbidden[group["group"]].sessions),
            forbidden_by=forbidden[group["group"]].command,
        )
        for group in groups
    ]


def _returned(agent: Agent, titles: list[str], before: Findings) -> set[str]:
    """Those that the last 1:1 did not list, and an earlier one did."""
    absent = set(titles) - {one.title for one in (*before.unmatched, *before.unassessed)}
    names = {f"{status}:{title}": title for title in absent for status in Work.Status.values}
    earlier = Evidence.objects.filter(review__agent=agent, about__in=names)
    return {names[about] for about in earlier.values_list("about", flat=True).distinct()}


def _trend(title: str, sessions: int, lately: int, total: int, before: Findings | None) -> str:
    """Against the last 1:1 or, with none, the later half of this one's sessions against the earlier."""
    if before:
        last_time = next((one for one in (*before.unmatched, *before.unassessed) if one.title == title), None)
        if last_time is None:
            return "new since the last 1:1"
        now, then = sessions / total, last_time.sessions / before.sessions
    elif sessions < _ENOUGH_FOR_A_TREND:
        return ""
    elif lately == sessions < total:
        return "new"
    else:
        now, then = lately, sessions - lately
    return "rising" if now > 1.5 * then else "falling" if then > 1.5 * now else "steady"


def _examples(sample: list[Work]) -> list[Example]:
    sessions = {piece.text: piece.session_id for piece in reversed(sample)}
    texts = list(dict.fromkeys(piece.text for piece in sample))
    return [Example(session=sessions[text], text=text) for text in texts[:EXAMPLES]]


def _nearest(sample: list[Work]) -> str:
    votes = Counter(piece.nearest if piece.close else "" for piece in sample)
    return max(votes, key=votes.__getitem__, default="")
