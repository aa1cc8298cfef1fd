"""What a call was about, from its arguments: who it went to, what it was called, what was set."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from agents.calls import Call
from agents.effects import Effect
from agents.effects.names import words_in
from agents.english import listed, words
from agents.text import shorten, value_in

MAX_CALLS_READ = 50
MAX_ANSWER_LENGTH = 50_000

_TITLES = ("subject", "title", "name", "summary", "campaign", "topic")
_TEXTS = ("body", "text", "message", "content", "comment", "description", "note")
RECIPIENTS = words("to recipient recipients channel audience segment")
_NEW_VALUES = ("new_value", "value", "newValue")
_SETTINGS = words("amount assignee priority quantity state status")
_FIELD_FILLER = words("email id name new")
_FLAT_RECORD = re.compile(r"\{[^{}]*+\}")
_MIDNIGHT_OR_SECONDS = re.compile(r"(?<=\d{4}-\d\d-\d\d)[T ](\d\d:\d\d):00Z?$")


def details_of(calls: Sequence[Call], earlier: Sequence[Call]) -> str:
    """What calls were about, to follow "Sent 2 emails": ` to dana@example.com: “Spring sale”`.

    Ids and secrets stay out. A thing given only by its id is named from the `earlier` look-up that found it.
    """
    calls = calls[:MAX_CALLS_READ]
    action = calls[0].action
    facts = [facts_in(call.arguments) for call in calls]

    def each(*keys: str) -> list[str]:
        return _distinct(next((fact[key] for key in keys if key in fact), "") for fact in facts)

    titles = _distinct(title_in(fact, action.object) for fact in facts)
    titles = titles or (each(*_TEXTS) if action.effect in (Effect.SENDS, Effect.CREATES) else [])
    titles = titles or _distinct(_name_found(fact, action.object, earlier) for fact in facts)
    details = ""
    if recipients := each(*sorted(RECIPIENTS), "to email", "recipient email"):
        details += f" to {listed([shorten(name, 40) for name in recipients], 2)}"
    if titles:
        details += f": “{shorten(titles[0], 70)}”" + (" and others" if len(titles) > 1 else "")
    settings = _distinct(
        f"{label}{' ' if label.endswith(' to') else ': '}{value}".lstrip(": ")
        for call, fact in zip(calls, facts, strict=True)
        for label, value in _settings(call, fact)
    )
    return details + (f" ({listed(settings, 2)})" if settings else "")


def _name_found(given: Mapping[str, str], thing: str, earlier: Sequence[Call]) -> str:
    # Orders and users may both be numbered from 1, so only an id of the same name will do.
    key = next((f"{word} id" for word in thing.split() if f"{word} id" in given), "")
    for call in reversed(earlier[-MAX_CALLS_READ:] if key else []):
        for record in _FLAT_RECORD.findall(call.answer[:MAX_ANSWER_LENGTH]):
            if given[key] in record and isinstance(value := value_in(record), dict):
                facts = facts_in(value)
                if facts.get(key, facts.get("id") if thing in call.action.object else "") == given[key]:
                    return title_in(facts, thing)
    return ""


def facts_in(record: Mapping[str, object]) -> dict[str, str]:
    """A record's plain values, under keys in plain words."""
    return {_label(key): text for key, value in record.items() if (text := _plain(value))}


def title_in(facts: Mapping[str, str], thing: str) -> str:
    keys = (*_TITLES, *(f"{word} {title}" for word in thing.split() for title in _TITLES))
    return next((facts[key] for key in keys if key in facts), "")


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))


@lru_cache(maxsize=4096)
def _label(key: str) -> str:
    return " ".join(words_in(key))


def _plain(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return listed(value, 2)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    text = str(value)[:400].strip()
    return "" if text.startswith(("{", "[", "<")) else _MIDNIGHT_OR_SECONDS.sub(r" \1", text)


def _settings(call: Call, facts: dict[str, str]) -> list[tuple[str, str]]:
    value = next((facts[_label(key)] for key in _NEW_VALUES if _label(key) in facts), "")
    if value and "field" in facts:
        field = [word for word in words_in(facts["field"]) if word != call.action.object]
        if field == ["id"] or {"password", "secret", "token", "key"}.intersection(field):
            return []
        # `owner_email` sets who has the work; it has nothing to do with handling email.
        label = " ".join(field[:-1] if len(field) > 1 and field[-1] in _FIELD_FILLER else field)
        return [(label, shorten(value, 50))]
    return [(key, shorten(text, 30)) for key, text in facts.items() if key in _SETTINGS]
