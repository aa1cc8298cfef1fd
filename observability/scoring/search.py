"""Full-text search over transcripts and outcomes, and other ways to narrow a list of sessions."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db import connection
from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.expressions import RawSQL
from django.db.models.lookups import IsNull

from agents.language.search_words import search_words, without_base64
from agents.models import Agent, Session, SessionQuerySet
from agents.text import storable
from agents.transcript import Transcript
from directives.alignment import SessionWork
from observability.scoring.models import Flag, SearchEntry
from observability.scoring.models.scores import MAY_BE_FULL, WORDS_PER_ENTRY
from observability.scoring.query_plans import unindexed

MAX_QUERY_WORDS = 24
MOST_COUNTED = 1000
# A query is common if it is in so many of the newest sessions: first of a few, then of enough to fill a list.
_COMMON = ((10, 400), (MOST_COUNTED + 1, 40 * MOST_COUNTED))

# How to spell a prefix, and how to ask for several.
_SPELLING = {"sqlite": ('"{}"*', " AND "), "postgresql": ("'{}':*", " & ")}
# The sessions with an entry that has them all, and some others given as JSON.
_HOLDING = {
    "sqlite": """SELECT session_id FROM scoring_search CROSS JOIN scoring_searchentry
        ON id = scoring_search.rowid WHERE scoring_search MATCH %s
        UNION ALL SELECT value FROM json_each(%s)""",
    "postgresql": """SELECT unnest(ARRAY(
        SELECT session_id FROM scoring_searchentry WHERE scoring_words(words) @@ %s::tsquery
        UNION ALL SELECT json_array_elements_text(%s::json)::bigint))""",
}
# Those among some entries, given as JSON, that have them all.
_HOLDING_AMONG = {
    "sqlite": """SELECT rowid FROM scoring_search
        WHERE scoring_search MATCH %s AND +rowid IN (SELECT value FROM json_each(%s))""",
    "postgresql": """SELECT id FROM scoring_searchentry WHERE scoring_words(words) @@ %s::tsquery
        AND id = ANY(ARRAY(SELECT json_array_elements_text(%s::json)::bigint))""",
}


def words_of(transcript: Transcript, account: SessionWork) -> list[str]:
    """A session's search words. The messages' come first, so that those of a new turn come at the end."""
    texts: list[str] = []
    for message in transcript.messages:
        texts += filter(None, (message.content, message.reasoning, message.original))
        texts += (f"{call.name} {call.arguments}" for call in message.tool_calls)
    texts += [*(outcome.text for outcome in account.outcomes), *account.decisions]
    return search_words(*map(without_base64, texts))


def index_sessions(words: Mapping[int, Sequence[str]]) -> None:
    """Update the search index.

    An entry stays if all its words are still wanted, and it is full or there is nothing to add.
    """
    stored = defaultdict(list)
    for entry in SearchEntry.objects.filter(session__in=words).order_by("pk"):
        stored[entry.session_id].append(entry)
    stale, new = [], []
    for pk, own in words.items():
        missing = set(own)
        for entry in stored[pk]:
            held = set(entry.words.split(" "))
            if held == missing or (len(held) == WORDS_PER_ENTRY and held <= missing):
                missing -= held
            else:
                stale.append(entry.pk)
        rest = [word for word in own if word in missing]
        new += [
            SearchEntry(session_id=pk, words=" ".join(rest[start : start + WORDS_PER_ENTRY]))
            for start in range(0, len(rest), WORDS_PER_ENTRY)
        ]
    SearchEntry.objects.filter(pk__in=stale).delete()
    SearchEntry.objects.bulk_create(new)


def mentioning(sessions: SessionQuerySet, query: str) -> SessionQuerySet:
    """The sessions with every word of the query, or a longer word that begins with it; or with that id."""
    query = storable(query).strip()
    # By agent too, since that is how ids are indexed.
    named = Session.objects.filter(agent__in=Agent.everyone.all(), external_id=query)
    if not (words := search_words(query)[:MAX_QUERY_WORDS]):
        return sessions.filter(pk__in=named)
    # The index gives every match before the newest can be picked. For a common query, reading is quicker.
    entries = SearchEntry.objects.filter(session=OuterRef("pk"))
    found = (entries.filter(Q(words__startswith=one) | Q(words__contains=f" {one}")) for one in words)
    # Not `Exists`, for which PostgreSQL may read every entry beforehand.
    each = (IsNull(Subquery(one.values("pk")[:1]), False) for one in found)
    holding = sessions.filter(unindexed(Q(*each) | Q(external_id=query)))
    if all(_is_in(holding, least, sessions, among) for least, among in _COMMON):
        return holding
    others = json.dumps([*named.values_list("pk", flat=True), *_spread_over_entries(words)])
    return sessions.filter(pk__in=RawSQL(_HOLDING[connection.vendor], [_spelled(words), others]))


def _is_in(holding: SessionQuerySet, least: int, sessions: SessionQuerySet, among: int) -> bool:
    """Whether at least `least` of the newest `among` sessions are in `holding`."""
    since = sessions.newest_first().values_list("started_at", flat=True)[among:].first()
    recent = holding.filter(started_at__gte=since) if since else holding
    return recent.newest_first().values("pk")[least - 1 :].first() is not None


def _spelled(words: Sequence[str]) -> str:
    """The database's query for these prefixes. A word is letters and digits, so it needs no escaping."""
    each, between = _SPELLING[connection.vendor]
    return between.join(map(each.format, words))


def _spread_over_entries(words: Sequence[str]) -> set[int]:
    """The long sessions that hold all these words, though perhaps in no one entry."""
    if len(words) == 1:
        return set()
    long = set(SearchEntry.objects.filter(MAY_BE_FULL).values_list("session", flat=True))
    session_of = dict(SearchEntry.objects.filter(session__in=long).values_list("pk", "session"))
    with connection.cursor() as cursor:
        for word in words:
            if entries := [pk for pk, session_pk in session_of.items() if session_pk in long]:
                cursor.execute(_HOLDING_AMONG[connection.vendor], [_spelled([word]), json.dumps(entries)])
                long = {session_of[pk] for (pk,) in cursor.fetchall()}
    return long


def flagged(sessions: SessionQuerySet, wanted: bool) -> SessionQuerySet:
    """The sessions with, or without, a flag that is open or confirmed."""
    has_one = Exists(Flag.objects.upheld().filter(session=OuterRef("pk")))
    return sessions.filter(has_one if wanted else ~has_one)
