"""Where in a session the words of a search are, with the text around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from agents.language.search_words import search_words
from agents.models import Details, Message, Session
from agents.text import storable, unescaped
from observability.dashboard.sessions.transcripts import page_holding
from observability.scoring.search import MAX_QUERY_WORDS

_BEFORE, _AFTER = 60, 140
_WORD = regex.compile(r"([\p{L}\p{M}\p{N}]{1,80})")
_JSON_SPACE = regex.compile(r"(?<!\\)\\[nrt]")


@dataclass(frozen=True)
class Excerpt:
    """The text around a search's match in a session."""

    parts: list[tuple[str, bool]]
    """Pieces of text, each with whether it is a word that was sought."""
    number: int | None
    """The number of its message, or None for an outcome or a decision."""

    @property
    def page(self) -> int:
        return page_holding(self.number or 0)


def excerpt_of(session: Session, query: str) -> Excerpt | None:
    """The text around the query's longest word, preferably in a message that has all its words."""
    if not (words := search_words(storable(query))[:MAX_QUERY_WORDS]):
        return None
    longest = max(words, key=len)
    for number, text in _texts(session, words, longest):
        if text.isascii() and longest not in text.lower():
            continue
        if found := next((one for one in _WORD.finditer(text) if _is_among(one[0], [longest])), None):
            pieces = _WORD.split(_around(text, found.start(), found.end()))
            return Excerpt([(piece, _is_among(piece, words)) for piece in pieces if piece], number)
    return None


def _texts(session: Session, words: Sequence[str], longest: str) -> Iterator[tuple[int | None, str]]:
    """A session's texts, the likeliest first. The database narrows them, but not where accents differ."""
    messages = session.messages.alias(others=Cast("rest", TextField())).order_by("number")
    for wanted in dict.fromkeys([tuple(words), (longest,)]):
        yield from _texts_in(
            messages.filter(*(Q(content__icontains=word) | Q(others__icontains=word) for word in wanted))
        )
    yield from ((None, text) for text in session.work.order_by("pk").values_list("text", flat=True))
    summary = Details.objects.filter(session=session).values_list("record__summary", flat=True).first()
    yield from ((None, text) for text in (summary or {}).get("key_decisions", []))
    yield from _texts_in(messages)


def _texts_in(messages: QuerySet[Message]) -> Iterator[tuple[int, str]]:
    for stored in messages.iterator(chunk_size=20):
        message = stored.as_message()
        calls = (f"{call.name} {call.arguments}" for call in message.tool_calls)
        for text in map(
            unescaped, filter(None, (message.content, *calls, message.reasoning, message.original))
        ):
            # `\n` may be a line end, or the start of `C:\notes`.
            yield from ((stored.number, one) for one in dict.fromkeys([_JSON_SPACE.sub(" ", text), text]))


def _is_among(piece: str, words: Sequence[str]) -> bool:
    own = [piece.lower()] if piece.isascii() else search_words(piece)
    return any(word.startswith(tuple(words)) for word in own)


def _around(text: str, start: int, end: int) -> str:
    """The text around a match, cut between words where the script has them."""
    before, after = text[max(0, start - _BEFORE) : start], text[end : end + _AFTER]
    if start > _BEFORE:
        before = "…" + before.split(" ", 1)[-1]
    if end + _AFTER < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return " ".join(f"{before}{text[start:end]}{after}".split())
