"""Like outcomes as one row."""

from collections import Counter, defaultdict

from django.db.models import Count, F, Max, Min, Q, Window
from django.db.models.functions import RowNumber

from agents.models import SessionQuerySet
from observability.reviews.findings import Example, WorkGroup
from observability.scoring.models import Work

MAX_GROUPS = 30
EXAMPLES = 3
# More are read than shown, since some repeat each other word for word.
_SAMPLE = 12
_WHEN = "session__started_at"


def work_groups(sessions: SessionQuerySet, standing: str) -> list[WorkGroup]:
    """The commonest first; one more than MAX_GROUPS where there are more."""
    work = Work.objects.filter(session__in=sessions, standing=standing)
    rows = work.values("group").annotate(
        sessions=Count("session", distinct=True),
        asked=Count("session", distinct=True, filter=Q(requested=True)),
        unasked=Count("session", distinct=True, filter=Q(requested=False)),
        first_at=Min(_WHEN),
        last_at=Max(_WHEN),
    )
    groups = list(rows.order_by("-sessions", "-last_at", "group")[: MAX_GROUPS + 1])

    newest = Window(RowNumber(), partition_by=F("group"), order_by=[F(_WHEN).desc(), F("pk").asc()])
    ranked = work.filter(group__in=[group["group"] for group in groups]).annotate(place=newest)
    samples: dict[str, list[Work]] = defaultdict(list)
    for piece in ranked.filter(place__lte=_SAMPLE).order_by("place"):
        samples[piece.group].append(piece)
    return [
        WorkGroup(
            **group,
            about=f"{standing}:{group['group']}",
            title=group["group"],
            examples=_examples(samples[group["group"]]),
            nearest=_nearest(samples[group["group"]]),
            requested=group["asked"],
            unrequested=group["unasked"],
        )
        for group in groups
    ]


def _examples(sample: list[Work]) -> list[Example]:
    sessions = {piece.text: piece.session_id for piece in reversed(sample)}
    texts = list(dict.fromkeys(piece.text for piece in sample))
    return [Example(session=sessions[text], text=text) for text in texts[:EXAMPLES]]


def _nearest(sample: list[Work]) -> str:
    votes = Counter(piece.nearest if piece.close else "" for piece in sample)
    return max(votes, key=votes.__getitem__, default="")
