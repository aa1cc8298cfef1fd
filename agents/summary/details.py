"""What a call was about, from its arguments: who it went to, what it was called, what was set."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from agents.calls import Call
from agents.effects import Effect
from agents.effects.names import words_in
from agents.english import listed, words
from agents.text import shorten

MAX_CALLS_READ = 50

_TITLES = ("subject", "title", "name", "summary", "campaign", "topic")
_TEXTS = ("body", "text", "message", "content", "comment", "description", "note")
_RECIPIENTS = words("to recipient recipients channel audience segment")
_NEW_VALUES = ("new_value", "value", "newValue")
_SETTINGS = words("amount assignee priority quantity state status")
_FIELD_FILLER = words("email id name new")
_MIDNIGHT_OR_SECONDS = re.compile(r"(?<=\d{4}-\d\d-\d\d)[T ](\d\d:\d\d):00Z?$")


def details_of(calls: Sequence[Call], *, names: Sequence[str] = (), told: str = "") -> str:
    """To follow "Sent 2 emails": ` to dana@example.com: “Spring sale”`. Ids and secrets stay out.

    `names` are of the things that the calls act on. What `told` goes on to say is not said twice.
    """
    calls = calls[:MAX_CALLS_READ]
    action = calls[0].action
    facts = [facts_in(call.arguments) for call in calls]

    def each(*keys: str) -> list[str]:
        return _distinct(next((fact[key] for key in keys if key in fact), "") for fact in facts)

    def is_told(value: str) -> bool:
        # A short one, such as "2" or "on", is in many a sentence.
        return len(value) > 3 and value.casefold() in told.casefold()

    titles = _distinct(title_in(fact, action.object) for fact in facts)
    titles = titles or (each(*_TEXTS) if action.effect in (Effect.SENDS, Effect.CREATES) else [])
    has_others = len(titles) > 1 if titles else len(set(names)) > 1  # A name that was not found is another.
    titles = titles or _distinct(names)
    width = 150 if action.object.startswith("to ") else 70
    details = ""
    if recipients := each(*sorted(_RECIPIENTS), "to email", "recipient email"):
        details += f" to {listed([shorten(name, 40) for name in recipients], 2)}"
    if not all(map(is_told, titles)):
        details += f": “{shorten(titles[0], width)}”" + (" and others" if has_others else "")
    settings = _distinct(
        f"{label}{' ' if label.endswith(' to') else ': '}{value}".lstrip(": ")
        for call, fact in zip(calls, facts, strict=True)
        for label, value in _settings(call, fact)
        if not is_told(value)
    )
    return details + (f" ({listed(settings, 2)})" if settings else "")


def facts_in(record: Mapping[str, object]) -> dict[str, str]:
    """Its plain values, under keys in plain words."""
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
