"""Patterns that an output must or must not hold. RE2 runs them, so none can take more than linear time."""

from collections import Counter
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from typing import Any

import re2
import yaml

from agents.bounded_yaml import BoundedLoader
from agents.text import shorten, storable
from observability.judges.kinds.judge import SetupError

_MAX_RULES = 200
_MAX_TEXT = 2000


@dataclass(frozen=True)
class Rule:
    name: str
    pattern: str
    required: bool = True
    description: str = ""
    forbidden: bool = False
    """A rule that is neither required nor forbidden is reported, and decides nothing."""

    def first_match(self, text: str) -> str | None:
        found = _compiled(self.pattern).search(text)
        return None if found is None else str(found.group(0))

    def as_record(self) -> dict[str, Any]:
        return asdict(self)


def read_rules(yaml_text: str, *, may_be_none: bool = False) -> list[Rule]:
    """A YAML list, bare or under `rules:`. Raises SetupError, which names the rule and its fault."""
    try:
        listed = BoundedLoader(yaml_text).get_single_data()
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Put patterns in single quotes." if "escape" in str(error.problem) else ""
        raise SetupError(f"The rules are not valid YAML{line}: {error.problem}.{hint}") from None
    except (yaml.YAMLError, RecursionError, ValueError):
        raise SetupError("The rules are not valid YAML.") from None
    if may_be_none and listed in (None, [], {"rules": None}, {"rules": []}):
        return []
    return rules_from(listed.get("rules") if isinstance(listed, dict) else listed)


def rules_from(records: Any) -> list[Rule]:
    """From plain values, such as a form's or `Rule.as_record()`. Raises SetupError."""
    if not isinstance(records, list) or not records:
        raise SetupError("Give the rules as a list, bare or under “rules:”, each with a name and a pattern.")
    if len(records) > _MAX_RULES:
        raise SetupError(f"There can be at most {_MAX_RULES} rules.")
    rules = []
    for position, record in enumerate(records, 1):
        try:
            rules.append(_rule(record))
        except SetupError as error:
            name = record.get("name") if isinstance(record, dict) else None
            called = f" (“{shorten(storable(name), 60)}”)" if isinstance(name, str) and name else ""
            raise SetupError(f"Rule {position}{called}: {error}") from None
    name, count = Counter(rule.name for rule in rules).most_common(1)[0]
    if count > 1:
        raise SetupError(f"More than one rule is called “{name}”.")
    return rules


def _rule(record: Any) -> Rule:
    if not isinstance(record, dict):
        raise SetupError("it needs a name and a pattern.")
    known = [field.name for field in fields(Rule)]
    if unknown := [key for key in record if key not in known]:
        raise SetupError(f"“{unknown[0]}” is not one of {', '.join(known)}.")
    forbidden = _switch(record, "forbidden", default=False)
    required = _switch(record, "required", default=not forbidden)
    if required and forbidden:
        raise SetupError("it cannot be both required and forbidden.")
    name, pattern, description = (_text(record, key) for key in ("name", "pattern", "description"))
    if not name.strip() or not pattern:
        raise SetupError(f"{'pattern' if name.strip() else 'name'} is missing.")
    try:
        _compiled(pattern)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise SetupError(
            f"the pattern cannot be used ({cause}). Look-arounds and back-references are not supported."
        ) from None
    return Rule(name.strip(), pattern, required, description.strip(), forbidden)


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    # YAML reads a bare 1.50 or 010 as a number, which is no longer the text that was written.
    if value is not None and not isinstance(value, str):
        raise SetupError(f"{key} must be text. Put it in single quotes.")
    if len(value or "") > _MAX_TEXT:
        raise SetupError(f"{key} is longer than {_MAX_TEXT:,} characters.")
    return storable(value or "")


def _switch(record: dict[str, Any], key: str, *, default: bool) -> bool:
    value = record.get(key)
    if value is not None and not isinstance(value, bool):
        raise SetupError(f"{key} must be true or false.")
    return default if value is None else value


@lru_cache(maxsize=_MAX_RULES)
def _compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    return re2.compile(pattern, options)
