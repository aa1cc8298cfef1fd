"""What a call was about, from its arguments: who it went to, what it was called, what was set."""

import re
from collections.abc import Sequence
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


def details_of(calls: Sequence[Call]) -> str:
    """To follow "Sent 2 emails": ` “Spring sale” to dana@example.com`. Ids and secrets stay out."""
    calls = calls[:MAX_CALLS_READ]
    action = calls[0].action
    facts = [_facts(call) for call in calls]

    def each(*keys: str) -> list[str]:
        found = (next((fact[key] for key in keys if key in fact), "") for fact in facts)
        return list(dict.fromkeys(value for value in found if value))

    titles = each(*_TITLES, *(f"{word} {title}" for word in action.object.split() for title in _TITLES))
    titles = titles or (each(*_TEXTS) if action.effect in (Effect.SENDS, Effect.CREATES) else [])
    width = 150 if action.object.startswith("to ") else 70
    details = ""
    if recipients := each(*sorted(_RECIPIENTS), "to email", "recipient email"):
        details += f" to {listed([shorten(name, 40) for name in recipients], 2)}"
    if titles:
        details += f": “{shorten(titles[0], width)}”" + (" and others" if len(titles) > 1 else "")
    settings = [setting for call, fact in zip(calls, facts, strict=True) for setting in _settings(call, fact)]
    return details + (f" ({listed(list(dict.fromkeys(settings)), 2)})" if settings else "")


def _facts(call: Call) -> dict[str, str]:
    return {_label(key): text for key, value in call.arguments.items() if (text := _plain(value))}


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


def _settings(call: Call, facts: dict[str, str]) -> list[str]:
    value = next((facts[_label(key)] for key in _NEW_VALUES if _label(key) in facts), "")
    if value and "field" in facts:
        field = [word for word in words_in(facts["field"]) if word != call.action.object]
        if field == ["id"] or {"password", "secret", "token", "key"}.intersection(field):
            return []
        # `owner_email` sets who has the work; it has nothing to do with handling email.
        label = " ".join(field[:-1] if len(field) > 1 and field[-1] in _FIELD_FILLER else field)
        return [f"{label}{' ' if label.endswith(' to') else ': '}{shorten(value, 50)}".lstrip(": ")]
    return [f"{key}: {shorten(text, 30)}" for key, text in facts.items() if key in _SETTINGS]
