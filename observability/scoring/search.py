"""Full-text search over transcripts and outcomes, and other ways to narrow a list of sessions."""

from collections.abc import Mapping, Sequence

from django.db import connection
from django.db.models import Exists, OuterRef, Q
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

# The sessions with a word that begins as given. A word is letters and digits, so it needs no escaping.
_HOLDING = {
    "sqlite": """SELECT session_id FROM scoring_searchentry WHERE id IN
        (SELECT rowid FROM scoring_search WHERE scoring_search MATCH '"' || %s || '"*')""",
    "postgresql": """SELECT session_id FROM scoring_searchentry
        WHERE array_to_tsvector(string_to_array(words, ' ')) @@ (quote_literal(%s::text) || ':*')::tsquery""",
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
    words = search_words(query)[:_MAX_QUERY_WORDS]
    holding = Q(*(Q(pk__in=RawSQL(_HOLDING[connection.vendor], [word])) for word in words))
    return sessions.filter(holding | Q(external_id=query))


def flagged(sessions: SessionQuerySet, wanted: bool) -> SessionQuerySet:
    """Those with, or without, a flag that is open or confirmed."""
    flags = Flag.objects.upheld().filter(session=OuterRef("pk"))
    return sessions.filter(Exists(flags) if wanted else ~Exists(flags))
