"""Replacing sensitive values with placeholders, and the environment's settings for privacy."""

import hmac
import json
import os
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any

import re2

from agents.redaction import patterns
from agents.redaction.names import NAME_WORD, is_secret_under, named_values
from agents.redaction.patterns import Finder, SecretMatch

# Finders by kind of value. Each runs only on text that contains its cue, which most text does not.
_FINDERS: dict[str, dict[Finder, str]] = {
    "secrets": {
        patterns.private_keys: "PRIVATE KEY",
        patterns.api_keys: patterns.KEY_CUE,
        patterns.web_tokens: "eyJ",
        patterns.bearer_tokens: "(?i:bearer|authorization)",
        named_values: f"(?i:{NAME_WORD})",
        **patterns.FINDERS,
    },
    "emails": {patterns.email_addresses: patterns.EMAIL_CUE},
    "cards": {patterns.card_numbers: patterns.CARD_CUE},
}
KINDS = tuple(_FINDERS)

_HIDING_ESCAPE = r"\\u00[2-7]|\\/"
# As in {"name": "DB_PASSWORD", "value": …}.
_LABELS, _VALUES = ("name", "key", "Name", "Key", "ParameterKey"), ("value", "Value", "ParameterValue")
# As in a browser's {"element": "Password field", "text": …}.
_FIELDS, _TYPED = ("element", "selector", "locator", "field"), ("text", "value")
_CARD_CODE = re.compile(r"(?i)(?:.*[-_ ])?(?:cv[vc]2?|pin|security[-_ ]?code):\d{3,6}")
_SHORTEST = 6
_MAX_PASSES = 5
_MAX_JSON_LAYERS = 8
_JSON_OPENING = re.compile(r'\s*+[\[{"]')
_JSON_SCALAR = re.compile(r'("(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+)(\s*+:\s*+)?', re.DOTALL)


REDACT, RETENTION_DAYS = "ONMISSION_REDACT", "ONMISSION_RETENTION_DAYS"
DEFAULT_KINDS = frozenset({"secrets", "cards"})
MAX_RETENTION_DAYS = 36_500


@dataclass(frozen=True)
class Redactor:
    """Replaces the chosen kinds of sensitive value with keyed placeholders."""

    kinds: frozenset[str]
    key: Callable[[], bytes]
    """Returns the key for placeholders. Called only when there is something to redact."""
    noting: dict[str, str] | None = field(default=None, compare=False)
    """If given, collects each redacted value with its placeholder."""

    def text(self, text: str, name: str = "", layer: int = 0) -> str:
        """Redact text that stands under the key `name`. JSON stays JSON, with its layout as it was."""
        # What stood next to a secret can look like one only when that is gone.
        for _ in range(_MAX_PASSES):
            if (redacted := self._once(text, name, layer)) == text:
                break
            text = redacted
        return text

    def value(self, value: Any, name: str = "") -> Any:
        """Redact parsed JSON, including its keys."""
        if isinstance(value, str):
            return self.text(value, name)
        if isinstance(value, dict):
            label = next(filter(None, map(value.get, _LABELS)), None)
            names = dict.fromkeys(_VALUES, label) if isinstance(label, str) else {}
            names |= dict.fromkeys(_TYPED, "password") if _is_for_a_password(value) else {}
            return {self.text(key): self.value(item, names.get(key) or key) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item, _option(last) or name) for last, item in pairwise([None, *value])]
        if type(value) is int and value > 999 and (redacted := self.text(str(value), name)) != str(value):
            return redacted
        return value

    def _once(self, text: str, name: str, layer: int) -> str:
        if name and "secrets" in self.kinds and is_secret_under(name, text):
            scheme = text[: text.find(" ") + 1] if name.lower().endswith("authorization") else ""
            return scheme + self._placeholder(SecretMatch(len(scheme), len(text)), text)
        if "cards" in self.kinds and _CARD_CODE.fullmatch(f"{name[-20:]}:{text[:7]}"):
            return self._placeholder(SecretMatch(0, len(text), "card"), text)
        if len(text) < _SHORTEST or not self.kinds:
            return text
        if "cards" in self.kinds and text.isdecimal():
            is_card = patterns.is_card(text, f"{name} ")
            return self._placeholder(SecretMatch(0, len(text), "card"), text) if is_card else text
        cues, finders = _cues_for(self.kinds)
        if not (cued := cues.Match(text.encode("ascii", "replace"))):
            return text
        if layer < _MAX_JSON_LAYERS and _is_json(text):
            return self._in_json(text, layer + 1)
        found = (one for number in cued if number < len(finders) for one in finders[number](text))
        parts, at = [], 0
        for one in sorted(found, key=lambda one: (one.start, -one.end, one.kind != "secret")):
            if one.start >= at:
                parts += [text[at : one.start], self._placeholder(one, text)]
            at = max(at, one.end)
        return "".join([*parts, text[at:]])

    def _in_json(self, text: str, layer: int) -> str:
        """Redact JSON text by each unescaped value, so that it gets the placeholder that it has elsewhere."""
        key, label, last, last_end, is_for_a_password = "", "", "", 0, False

        def redacted(match: re.Match[str]) -> str:
            nonlocal key, label, last, last_end, is_for_a_password
            written, colon = match[1], match[2] or ""
            plain = json.loads(written, strict=False) if "\\" in written else written.strip('"')
            between = text[last_end : match.start()].strip()
            if colon:
                name, key = "", plain
            else:
                key = key if between in ("", "[", ",") else ""
                name = (between == "," and _option(last)) or (key in _VALUES and label) or key
                name = "password" if is_for_a_password and key in _TYPED else name
                label = plain if key in _LABELS else ""
                is_for_a_password = is_for_a_password or _is_for_a_password({key: plain})
            is_for_a_password = is_for_a_password and "}" not in between
            last, last_end = plain, match.end()
            new = self.text(plain, name, layer)
            return match[0] if new == plain else json.dumps(new, ensure_ascii=written.isascii()) + colon

        return _JSON_SCALAR.sub(redacted, text)

    def _placeholder(self, found: SecretMatch, text: str) -> str:
        value = found.value or text[found.start : found.end]
        digest = hmac.digest(self.key(), value.encode("utf-8", "surrogatepass"), "sha256").hex()[:12]
        # An address stays an address, for the checks that follow who was written to.
        placeholder = f"redacted-{digest}" if found.kind == "email" else f"[redacted-{found.kind}-{digest}]"
        if self.noting is not None:
            sign = "@" if found.kind == "email" else ""
            self.noting[text[found.start : found.end] + sign] = placeholder + sign
        return placeholder


@cache
def _cues_for(kinds: frozenset[str]) -> tuple[Any, list[Finder]]:
    """Compile the finders' cues into an RE2 set, so that one pass tells which finders need to run."""
    chosen = {finder: cue for kind in KINDS if kind in kinds for finder, cue in _FINDERS[kind].items()}
    cues = re2.Set.SearchSet()
    for cue in (*chosen.values(), _HIDING_ESCAPE):
        cues.Add(cue)
    cues.Compile()
    return cues, list(chosen)


def _is_for_a_password(arguments: dict[Any, Any]) -> bool:
    return any(
        isinstance(one := arguments.get(key), str) and "password" in one[:200].lower() for key in _FIELDS
    )


def _option(item: Any) -> str:
    """The item, if it is a long option that names the next one in a command's list of arguments."""
    return item if isinstance(item, str) and item.startswith("--") and "=" not in item else ""


def _is_json(text: str) -> bool:
    if not _JSON_OPENING.match(text):
        return False
    try:
        json.loads(text, strict=False, object_pairs_hook=bool)
    except (ValueError, RecursionError):
        return False
    return True


@cache
def ephemeral_key() -> bytes:
    """A random key, for placeholders that need not outlast this process."""
    return secrets.token_bytes(32)


def without_secrets(text: str) -> str:
    """Redact secrets from an error message or a log line, whatever the settings say."""
    return Redactor(frozenset({"secrets"}), ephemeral_key).text(text)


def kinds_in_environment() -> frozenset[str] | None:
    """The kinds that the environment redacts, overriding an admin; None if unset. Raises ValueError."""
    words = frozenset(os.environ.get(REDACT, "").lower().replace(",", " ").split())
    if words != {"none"} and not words <= set(KINDS):
        raise ValueError(f"{REDACT} must be `none`, or some of {', '.join(KINDS)} with commas between.")
    return words - {"none"} if words else None


def days_in_environment() -> int | None:
    """The environment's retention days, overriding an admin: 0 for ever, None if unset. Raises ValueError."""
    days = os.environ.get(RETENTION_DAYS, "").strip()
    if days and not (days.isdecimal() and int(days[:9]) <= MAX_RETENTION_DAYS):
        raise ValueError(
            f"{RETENTION_DAYS} must be a number of days up to {MAX_RETENTION_DAYS:,}, or 0 for ever."
        )
    return int(days) if days else None
