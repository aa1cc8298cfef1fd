"""Does the output hold every required pattern, and nothing that the agent wrote a forbidden one?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agents.text import shorten, storable
from observability.judges.kinds.evidence import partly_read
from observability.judges.kinds.judge import Case, Judge, Setup, SetupError, Verdict
from observability.judges.kinds.output import NO_OUTPUT, Output, output_of, writings_in
from observability.judges.kinds.rules import Rule
from observability.llm import Answer, Prompt


class RegexJudge(Judge):
    name = "regex"
    labels = ("PASS", "FAIL")

    def __init__(self, setup: Setup) -> None:
        if not setup.rules:
            raise SetupError("The regex judge needs rules.")
        super().__init__(setup)

    def prompts(self, case: Case) -> list[Prompt]:
        return []

    def verdicts(self, case: Case, replies: Sequence[Answer]) -> list[Verdict]:
        messages = case.transcript.messages
        written = [] if case.output_only else writings_in(messages)
        if (output := output_of(messages) or next(reversed(written), None)) is None:
            return [Verdict(self.name, error=NO_OUTPUT, subject=self.name)]
        texts = [replace(one, text=storable(one.text)) for one in dict.fromkeys([*written, output])]
        final = replace(output, text=storable(output.text))
        results = [_result(rule, texts if rule.forbidden else [final]) for rule in self.setup.rules]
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


def _result(rule: Rule, texts: Sequence[Output]) -> dict[str, Any]:
    """With its first match, and the message that holds it."""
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
