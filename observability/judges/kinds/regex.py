"""The regex judge and its rules. RE2 runs their patterns, in linear time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, StringConstraints, model_validator

from agents.readers.problems import BadInputError, validated
from agents.text import shorten, storable
from agents.text.bounded import compiled, read_yaml
from agents.text.values import Json
from observability.judges.kinds.judge import BaseJudge, JudgeCase, JudgeVerdict, SetupError, partly_read
from observability.judges.kinds.outputs import NO_OUTPUT, Output, output_of, writings_in
from observability.llm import Answer

_MAX_RULES = 200


def _in_quotes(value: Any) -> str:
    # YAML reads a bare 1.50 or 010 as a number, which is no longer the text that was written.
    if not isinstance(value, str):
        raise ValueError("must be text. Put it in single quotes")
    return storable(value)


_QUOTED = BeforeValidator(_in_quotes)


class TextRule(BaseModel, frozen=True, extra="forbid", strict=True):
    """A named pattern that an output must hold, or that the agent must not write."""

    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000), _QUOTED]
    pattern: Annotated[str, StringConstraints(min_length=1, max_length=2000), _QUOTED]
    required: bool = True
    description: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), _QUOTED] = ""
    forbidden: bool = False
    """A rule that is neither required nor forbidden is reported, and decides nothing."""

    @model_validator(mode="before")
    @classmethod
    def _required_unless_forbidden(cls, sent: Any) -> Json:
        if not isinstance(sent, dict):
            raise ValueError("it needs a name and a pattern")
        given = {str(key): one for key, one in sent.items() if one is not None or key not in cls.model_fields}
        return {"required": not given.get("forbidden")} | given

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.required and self.forbidden:
            raise ValueError("it cannot be both required and forbidden")
        compiled(self.pattern)
        return self

    def first_match(self, text: str) -> str | None:
        found = compiled(self.pattern).search(text)
        return None if found is None else str(found.group(0))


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
    """Build rules from plain values, such as a form's or `TextRule.model_dump()`. Raises SetupError."""
    if not isinstance(records, list) or not records:
        raise SetupError("Give the rules as a list, bare or under “rules:”, each with a name and a pattern.")
    if len(records) > _MAX_RULES:
        raise SetupError(f"There can be at most {_MAX_RULES} rules.")
    rules = []
    for position, record in enumerate(records, 1):
        try:
            rules.append(validated(TextRule, record))
        except BadInputError as error:
            name = record.get("name") if isinstance(record, dict) else None
            called = f" (“{shorten(storable(name), 60)}”)" if isinstance(name, str) and name else ""
            raise SetupError(f"Rule {position}{called}: {error}") from None
    name, count = Counter(rule.name for rule in rules).most_common(1)[0]
    if count > 1:
        raise SetupError(f"More than one rule is called “{name}”.")
    return rules


@dataclass(frozen=True)
class RegexJudge(BaseJudge):
    """Checks what the agent wrote against text rules, with no model."""

    name = "regex"
    labels = ("PASS", "FAIL")

    def __post_init__(self) -> None:
        if not self.rules:
            raise SetupError("The regex judge needs rules.")

    def verdicts(self, case: JudgeCase, replies: Sequence[Answer]) -> list[JudgeVerdict]:
        messages = case.transcript.messages
        written = [] if case.output_only else writings_in(messages)
        if (output := output_of(messages) or next(reversed(written), None)) is None:
            return [JudgeVerdict(self.name, error=NO_OUTPUT, subject=self.name)]
        texts = [replace(one, text=storable(one.text)) for one in dict.fromkeys([*written, output])]
        final = replace(output, text=storable(output.text))
        results = [_result(rule, texts if rule.forbidden else [final]) for rule in self.rules]
        broken = [result for result in results if not result["passed"]]
        places = sorted({result["message"] if result["found"] else output.message for result in broken})
        verdict = JudgeVerdict(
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
    return rule.model_dump() | where | {"passed": passed}


def _in_words(result: dict[str, Any]) -> str:
    rule = f"“{result['name']}”" + (
        f" ({result['description'].rstrip('.')})" if result["description"] else ""
    )
    return f"Says “{result['match']}”, against {rule}." if result["found"] else f"Lacks {rule}."
