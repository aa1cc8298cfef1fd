"""`onmission check --judge`: judges on files, asked live, with nothing stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from agents.text import counted
from observability.analysis.report import Record
from observability.cli.terminal import CAUSES_SHOWN, progress_bar, refuse, say
from observability.experiments.lab.scenario import rules_in
from observability.experiments.lab.texts import LabError
from observability.judges.kinds import Case, Judge, Judging, SetupError, Verdict, judge_named
from observability.llm import Answer, Prompt, Provider, Reply, ask_all, provider_for
from observability.llm.costs import total_cost
from observability.llm.settings import SettingError

# Told as a verdict that could not be had, so that a check which judged nothing does not pass.
_NOTHING_TO_JUDGE = "The session has no turn to judge."


@dataclass(frozen=True)
class Panel:
    """The judges that were asked for, and the model that answers them."""

    judges: list[Judge]
    provider: Provider

    def add_verdicts(self, reports: list[Record], cases: list[Case]) -> None:
        judgings = [
            (report, Judging(judge, case))
            for report, case in zip(reports, cases, strict=True)
            for judge in self.judges
        ]
        answers = self._ask([prompt for _, judging in judgings for prompt in judging.prompts])
        for report, judging in judgings:
            for verdict in judging.verdicts(answers) or [
                Verdict(judging.judge.name, error=_NOTHING_TO_JUDGE)
            ]:
                report["verdicts"].append(judging.record_of(verdict, self.provider.model, answers))
                if flag := verdict.flag():
                    report["flags"].append(flag.as_record())
        _tell_causes(reports)

    def _ask(self, prompts: list[Prompt]) -> dict[Prompt, Answer]:
        with progress_bar() as bar:
            task = bar.add_task("Judging", total=len(set(prompts)))
            answers = ask_all(self.provider, prompts, on_answer=lambda _: bar.advance(task))
        if replies := [answer for answer in answers.values() if isinstance(answer, Reply)]:
            model, cost = self.provider.model, cost_in_words(total_cost(replies))
            say(f"{model} gave {counted(len(replies), 'reply', 'replies')}, {cost}.")
            say(f"Doubt its verdicts unless it passes `onmission judges test --model {model}`.")
        return answers


def choose_panel(
    names: Sequence[str], rules: Path | None, questions: Sequence[str], model: str | None
) -> Panel:
    for name, option, given in (("regex", "--rules FILE", rules), ("rubric", "--question TEXT", questions)):
        if (name in names) != bool(given):
            refuse(f"--judge {name} and {option} go together.")
    try:
        listed = rules_in(rules) if rules else ()
        judges = [
            judge_named(name, rules=listed if name == "regex" else [], question=question)
            for name in dict.fromkeys(names)
            for question in dict.fromkeys(questions if name == "rubric" else [""])
        ]
        return Panel(judges, provider_for(model))
    except (LabError, SetupError, SettingError) as error:
        refuse(error)


def verdict_lines(reports: list[Record]) -> Iterator[str]:
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for verdict in (verdict for report in reports for verdict in report["verdicts"]):
        # A judge stops nothing, so nobody should read that it did.
        label = {None: "not scored", "BLOCK": "flagged"}.get(verdict["label"], verdict["label"])
        label += " (partly checked)" if verdict["details"].get("partly_read") else ""
        labels[verdict["judge"]][label.lower().replace("_", " ")] += 1
    for judge, counts in labels.items():
        yield f"  Judge {judge}: " + ", ".join(f"{count:,} {label}" for label, count in counts.most_common())


def cost_in_words(cost_usd: float | None) -> str:
    return "at an unknown price" if cost_usd is None else f"for ${cost_usd:,.4f}"


def _tell_causes(reports: list[Record]) -> None:
    sessions = defaultdict(list)
    for report in reports:
        for verdict in report["verdicts"]:
            if verdict["error"]:
                sessions[verdict["judge"], verdict["error"]].append(report["id"])
    for (judge, cause), ids in islice(sessions.items(), CAUSES_SHOWN):
        say(f"Not scored by {judge} × {len(ids):,}, first in {ids[0]}: {cause}")
    if len(sessions) > CAUSES_SHOWN:
        say(f"…and {counted(len(sessions) - CAUSES_SHOWN, 'more cause')}; --json lists them all.")
