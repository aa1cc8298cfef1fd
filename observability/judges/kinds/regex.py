"""The regex judge and its rules. RE2 runs their patterns, in linear time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from agents.text import shorten, storable
from agents.text.bounded import compiled
from observability.judges.kinds.evidence import NO_OUTPUT, Output, output_of, partly_read, writings_in
from observability.judges.kinds.judge import Case, Judge, SetupError, Verdict
from observability.judges.kinds.yaml_text import read_yaml
from observability.llm import Answer

_MAX_RULES = 200
_MAX_TEXT = 2000


@dataclass(frozen=True)
class TextRule:
    """A named pattern that an output must hold, or that the agent must not write."""

    name: str
    pattern: str
    required: bool = True
    description: str = ""
    forbidden: bool = False
    """A rule that is neither required nor forbidden is reported, and decides nothing."""

    def first_match(self, text: str) -> str | None:
        found = compiled(self.pattern).search(text)
        return None if found is None else str(found.group(0))

    def as_record(self) -> dict[str, Any]:
        return asdict(self)


def read_rules(yaml_text: str, *, may_be_none: bool = False) -> list[TextRule]:
    """Parse a YAML list, bare or under `rules:`. Raises SetupError, which names the rule and its fault."""
    try:
        listed = read_yaml(yaml_text)
    except ValueError as error:
        raise SetupError(f"The rules are {error}") from None
    if may_be_none and listed in (None, [], {"rules": None}, {"rules": []}):
        return []
    return rules_from(listed.get("rules") if isinstance(listed, dict) else listed)


def rules_from(records: Any) -> list[TextRule]:
    """Build rules from plain values, such as a form's or `TextRule.as_record()`. Raises SetupError."""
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


def _rule(record: Any) -> TextRule:
    if not isinstance(record, dict):
        raise SetupError("it needs a name and a pattern.")
    known = [field.name for field in fields(TextRule)]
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
        compiled(pattern)
    except ValueError as error:
        raise SetupError(str(error)) from None
    return TextRule(name.strip(), pattern, required, description.strip(), forbidden)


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


@dataclass(frozen=True)
class RegexJudge(Judge):
    """Checks what the agent wrote against text rules, with no model."""

    name = "regex"
    labels = ("PASS", "FAIL")

    def __post_init__(self) -> None:
        if not self.rules:
            raise SetupError("The regex judge needs rules.")

    def verdicts(self, case: Case, replies: Sequence[Answer]) -> list[Verdict]:
        messages = case.transcript.messages
        written = [] if case.output_only else writings_in(messages)
        if (output := output_of(messages) or next(reversed(written), None)) is None:
            return [Verdict(self.name, error=NO_OUTPUT, subject=self.name)]
        texts = [replace(one, text=storable(one.text)) for one in dict.fromkeys([*written, output])]
        final = replace(output, text=storable(output.text))
        results = [_result(rule, texts if rule.forbidden else [final]) for rule in self.rules]
        broken = [result for result in results if not result["passed"]]
        places = sorted({result["message"] if result["found"] else output.message for result in broken})
        verdict = Verdict(
            self.name,
            places[0] if places else output.message,
            label="FAIL" if broken else "PASS",
            reason=shorten(" ".join(map(_in_words, broken)), 1000) or "The output keeps every rule.",
            cited=tuple(places[1:]),
            details={"rules": results, "file": output.path} | partly_read(output.unread_changes),
            raises="rule" if broken else None,
            subject=shorten(", ".join(result["name"] for result in broken), 150),
        )
        return [verdict]


def _result(rule: TextRule, texts: Sequence[Output]) -> dict[str, Any]:
    """One rule's result, with its first match and the message that holds it."""
    matches = ((one.message, match) for one in texts if (match := rule.first_match(one.text)) is not None)
    message, match = next(matches, (None, None))
    found = match is not None
    passed = not found if rule.forbidden else found or not rule.required
    where = {"found": found, "match": match and shorten(match, 120), "message": message}
    return rule.as_record() | where | {"passed": passed}


def _in_words(result: dict[str, Any]) -> str:
    rule = f"“{result['name']}”" + (
        f" ({result['description'].rstrip('.')})" if result["description"] else ""
    )
    return f"Says “{result['match']}”, against {rule}." if result["found"] else f"Lacks {rule}."
