"""Full-text search over transcripts and outcomes, and other ways to narrow a list of sessions."""

from collections.abc import Mapping, Sequence

from django.db import connection
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.db.models.expressions import RawSQL

from agents.models import Agent, Session, SessionQuerySet
from agents.search_words import search_words
from agents.text import storable
from agents.transcript import Transcript
from directives.alignment import Alignment
from observability.scoring.models import Flag, SearchEntry

# PostgreSQL indexes at most 1 MB of words a row.
_WORDS_PER_ENTRY = 5000
_MAX_QUERY_WORDS = 24

# The entries in which each of some words begins a word, and how to ask for those.
_HOLDING = {
    "sqlite": ("SELECT rowid FROM scoring_search WHERE scoring_search MATCH %s", '"{}"*', " AND "),
    "postgresql": (
        """SELECT id FROM scoring_searchentry
        WHERE array_to_tsvector(string_to_array(words, ' ')) @@ %s::tsquery""",
        "'{}':*",
        " & ",
    ),
}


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
    # By agent too, since that is how ids are indexed.
    named = Session.objects.filter(agent__in=Agent.everyone.all(), external_id=query).values("pk")
    if not (words := search_words(query)[:_MAX_QUERY_WORDS]):
        return sessions.filter(pk__in=named)
    spread = Session.objects.filter(pk__in=_spread_over_entries(words)).values("pk")
    return sessions.filter(pk__in=named.union(_holding(words).values("session"), spread, all=True))


def _holding(words: Sequence[str]) -> QuerySet[SearchEntry]:
    """A word is letters and digits, so it needs no escaping."""
    select, each, between = _HOLDING[connection.vendor]
    return SearchEntry.objects.filter(pk__in=RawSQL(select, [between.join(map(each.format, words))]))


def _spread_over_entries(words: Sequence[str]) -> list[int]:
    """The long sessions that hold all these words, though perhaps in no one entry."""
    if len(words) == 1:
        return []
    entries = SearchEntry.objects.values("session").annotate(count=Count("pk"))
    pks = list(entries.filter(count__gt=1).values_list("session", flat=True))
    for word in words:
        pks = list(_holding([word]).filter(session__in=pks).values_list("session", flat=True).distinct())
    return pks


def flagged(sessions: SessionQuerySet, wanted: bool) -> SessionQuerySet:
    """Those with, or without, a flag that is open or confirmed."""
    flags = Flag.objects.upheld().filter(session=OuterRef("pk"))
    return sessions.filter(Exists(flags) if wanted else ~Exists(flags))
