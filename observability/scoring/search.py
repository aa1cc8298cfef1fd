"""Full-text search over transcripts and outcomes, and other ways to narrow a list of sessions."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import BooleanField, Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from agents.models import SessionQuerySet
from agents.search_words import search_words
from agents.text import storable
from agents.transcript import Transcript
from directives.alignment import Alignment
from observability.scoring.models import Flag, SearchEntry

# PostgreSQL indexes at most 1 MB of words a row.
_WORDS_PER_ENTRY = 5000
_MAX_QUERY_WORDS = 24

# What holds of an entry that has all of some prefixes; how to spell one; and how to join them.
_HOLDING = {
    "sqlite": ("id IN (SELECT rowid FROM scoring_search WHERE scoring_search MATCH %s)", '"{}"*', " AND "),
    "postgresql": ("scoring_words(words) @@ %s::tsquery", "'{}':*", " & "),
}


class _SessionsOf(Subquery):
    def __init__(self, entries: QuerySet[SearchEntry]) -> None:
        super().__init__(entries.values("session"))

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        """Through an array, so that it hashes them once, however many or few it expects."""
        return self.as_sql(compiler, connection, template="(SELECT unnest(ARRAY(%(subquery)s)))")


def words_of(transcript: Transcript, alignment: Alignment) -> list[str]:
    texts = [piece.outcome.text for piece in (*alignment.work, *alignment.decisions)]
    for message in transcript.messages:
        texts += filter(None, (message.content, message.reasoning, message.original))
        texts += (f"{call.name} {call.arguments}" for call in message.tool_calls)
    return search_words("\n".join(texts))


def index_sessions(words: Mapping[int, Sequence[str]]) -> None:
    wanted = {
        (pk, " ".join(own[start : start + _WORDS_PER_ENTRY]))
        for pk, own in words.items()
        for start in range(0, len(own), _WORDS_PER_ENTRY)
    }
    stored = {
        (entry.session_id, entry.words): entry.pk for entry in SearchEntry.objects.filter(session__in=words)
    }
    SearchEntry.objects.filter(pk__in=[stored[key] for key in stored.keys() - wanted]).delete()
    SearchEntry.objects.bulk_create(
        SearchEntry(session_id=pk, words=text) for pk, text in sorted(wanted - stored.keys())
    )


def mentioning(sessions: SessionQuerySet, query: str) -> SessionQuerySet:
    """Those with every word of the query, or a longer word that begins with it; or with that id."""
    query = storable(query).strip()
    found = Q(external_id=query)
    if words := search_words(query)[:_MAX_QUERY_WORDS]:
        found |= Q(pk__in=_SessionsOf(_holding(words))) | Q(pk__in=_spread_over_entries(words))
    return sessions.filter(found)


def _holding(words: Sequence[str]) -> QuerySet[SearchEntry]:
    """A word is letters and digits, so it needs no escaping."""
    condition, each, between = _HOLDING[connection.vendor]
    asked = between.join(map(each.format, words))
    return SearchEntry.objects.filter(RawSQL(condition, [asked], BooleanField()))


def _spread_over_entries(words: Sequence[str]) -> set[int]:
    """The long sessions that hold all these words, but in no one entry."""

    def among(pks: set[int], wanted: Sequence[str]) -> set[int]:
        return set(_holding(wanted).filter(session__in=pks).values_list("session", flat=True))

    if len(words) == 1:
        return set()
    entries = SearchEntry.objects.values("session").annotate(count=Count("*"))
    long = set(entries.filter(count__gt=1).values_list("session", flat=True))
    spread = long - among(long, words)
    for word in words:
        spread = among(spread, [word])
    return spread


def flagged(sessions: SessionQuerySet, wanted: bool) -> SessionQuerySet:
    """Those with, or without, a flag that is open or confirmed."""
    flags = Flag.objects.upheld().filter(session=OuterRef("pk"))
    return sessions.filter(Exists(flags) if wanted else ~Exists(flags))
