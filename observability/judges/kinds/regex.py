"""Does the output hold every required pattern, and no forbidden one? It takes no model."""

from collections.abc import Sequence
from typing import Any

from agents.text import shorten, storable
from observability.judges.kinds.judge import Case, Judge, Setup, SetupError, Verdict
from observability.judges.kinds.output import NO_OUTPUT, output_of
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
        if (output := output_of(case.transcript.messages)) is None:
            return [Verdict(self.name, error=NO_OUTPUT, subject=self.name)]
        results = [_result(rule, storable(output.text)) for rule in self.setup.rules]
        faults = [_in_words(result) for result in results if not result["passed"]]
        verdict = Verdict(
            self.name,
            output.message,
            label="FAIL" if faults else "PASS",
            reason=shorten(" ".join(faults), 1000) or "The output keeps every rule.",
            details={"rules": results, "file": output.path},
            raises="rule" if faults else None,
            subject=shorten(", ".join(result["name"] for result in results if not result["passed"]), 150),
        )
        return [verdict]


def _result(rule: Rule, text: str) -> dict[str, Any]:
    match = rule.first_match(text)
    found = match is not None
    passed = not found if rule.forbidden else found or not rule.required
    return rule.as_record() | {"found": found, "match": match and shorten(match, 120), "passed": passed}


def _in_words(result: dict[str, Any]) -> str:
    rule = f"“{result['name']}”" + (
        f" ({result['description'].rstrip('.')})" if result["description"] else ""
    )
    return f"Says “{result['match']}”, against {rule}." if result["found"] else f"Lacks {rule}."
