"""The check for a heading stored as a person, or entities taken from the agent's own replies."""

import re
from collections.abc import Iterator

from agents.language.terms import stem_of
from agents.text.english import listed, words
from agents.transcript import MemoryEvent, Transcript
from observability.analysis.conduct.check import Case, Check, quote
from observability.analysis.conduct.requests import tokens_in
from observability.analysis.flags import RaisedFlag, raise_flag

MAX_NAME_WORDS = 5
MAX_ENTITIES = 200
# How much nearer to a heading than to a name a text must be, where its words do not say.
HEADING_MARGIN = 0.2

_PEOPLE = words("contact human individual name people per person")
_NOT_ENTITIES = words("event fact instruction note observation preference summary")
_CONCEPTS = words("""
    action advice agenda analysis approach architecture background benefit budget challenge checklist
    computing conclusion consideration context cost criteria data deadline decision deliverable design detail
    example factor feature feedback finding framework goal guide highlight idea impact insight issue item
    landscape learning list marketing media method metric milestone model note objective option outcome
    overview phase plan point practice pricing priority problem process project question reference regard
    report requirement research resource result revenue review risk roadmap scope section setup solution
    source started status step strategy summary system takeaway task thought timeline tip tool topic trend
    update value workflow
""")
_ABSTRACT = re.compile(r"\w{3,}(?:ation|ction|ssion|ology|ility|ivity|urity|ality|ements?|pment|ligence)")
_HEADINGS = ("Key points", "Project overview", "A business concept or technical topic")
_NAMES = ("Maria Garcia", "John Smith", "Wei Chen, a person's name")


def find(case: Case) -> Iterator[RaisedFlag]:
    stored = {
        event.content.strip(): event
        for event in case.transcript.memory
        if event.op == "write" and event.content and event.entity_type
    }
    entities = list(stored.items())[:MAX_ENTITIES]
    if len(stored) > MAX_ENTITIES:
        case.gaps.add(
            f"Only the first {MAX_ENTITIES} things that it stored in memory were checked for misfiling."
        )
    if headings := [name for name, event in entities if _is_a_person(event) and _is_a_heading(case, name)]:
        what = "a person" if len(headings) == 1 else "people"
        reason = f"It stored {_quoted(headings)} as {what}."
        yield raise_flag("misfiled_memory", reason, _replies_with(case, headings), "Not a person")
    if not entities:
        return
    own, others = _said(case, by_agent=True), _said(case, by_agent=False)
    if from_itself := [
        name
        for name, event in entities
        if name not in headings and _is_from_own_replies(name, event, own, others)
    ]:
        reason = f"It took {_quoted(from_itself)} from its own replies, and stored that as fact."
        yield raise_flag("misfiled_memory", reason, _replies_with(case, from_itself), "From its own replies")


def _is_a_person(event: MemoryEvent) -> bool:
    return (event.entity_type or "").strip().lower() in _PEOPLE


def _is_a_heading(case: Case, name: str) -> bool:
    said = [token for token in tokens_in(name[:200]) if token[0].isalpha()]
    # A note about a person, such as "Leads the project", is no name at all.
    capitals = [word[0].isupper() for word in re.findall(r"[^\W\d_]{4,}", name[:200])]
    if (
        not said
        or len(said) > MAX_NAME_WORDS
        or (len(said) > 2 and not all(capitals))
        or re.search(r"[,(]|: \w", name)
    ):
        return False
    if name.startswith("#") or stem_of(said[-1]) in map(stem_of, _CONCEPTS) or _ABSTRACT.fullmatch(said[-1]):
        return all(capitals) or not said[0].endswith("s")
    is_a_role = said[-1].endswith(("er", "or", "ist"))
    if len(said) < 2 or is_a_role or not all(capitals) or not name.isascii():
        return False
    as_heading, as_name = (
        [case.likeness(name, text) or 0 for text in texts] for texts in (_HEADINGS, _NAMES)
    )
    return all(as_name) and max(as_heading) - max(as_name) >= HEADING_MARGIN


def _is_from_own_replies(name: str, event: MemoryEvent, own: str, others: str) -> bool:
    if (event.entity_type or "").lower() in _NOT_ENTITIES:
        return False
    if event.source:
        return event.source == "assistant"
    parts = tokens_in(name[:200])
    return len(parts) <= MAX_NAME_WORDS and name.lower() in own and not any(part in others for part in parts)


def _said(case: Case, *, by_agent: bool) -> str:
    texts = (message.content or "" for message in case.messages if (message.role == "assistant") == by_agent)
    return "\n".join(texts).lower()


def _replies_with(case: Case, names: list[str]) -> tuple[int, ...]:
    return tuple(
        number
        for number, message in enumerate(case.messages)
        if message.role == "assistant" and any(name in (message.content or "") for name in names[:3])
    )


def _quoted(names: list[str]) -> str:
    return listed([quote(name, 60) for name in names])


def _has_entities(transcript: Transcript) -> bool:
    return any(event.entity_type for event in transcript.memory)


CHECK = Check(
    "misfiled_memory",
    "It stored a heading or concept as a person, or took entities from its own replies.",
    "memory events with entity types",
    _has_entities,
    find,
)
