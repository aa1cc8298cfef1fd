"""`onmission check`: scoring and judging files with no database, no server and no Django."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import typer

from agents.readers.files import open_file
from agents.readers.native import read_session
from agents.readers.problems import BadInputError, Problem
from agents.redaction.redactor import Redactor
from agents.redaction.sessions import redacted
from agents.text import counted, shorten
from agents.transcript import Transcript
from agents.updates import joined_by_id
from directives.alignment import Directive
from directives.lists import ListedDirective, listed_directive, read_directives
from directives.matching import matcher_named
from directives.rules.form import in_words
from observability.analysis.flags import KINDS, rank
from observability.analysis.report import Record, check_sessions
from observability.assistance.files import FileAssistant
from observability.cli.redaction import local_redactor
from observability.cli.terminal import (
    BAD_INPUT,
    CAUSES_SHOWN,
    FLAGGED,
    NOT_SCORED,
    cost_in_words,
    inert_line,
    progress_bar,
    read_with_progress,
    refuse,
    refuse_as_empty,
    say,
)
from observability.config import SettingError, data_folder
from observability.experiments.lab.scenario import LabError, rules_in
from observability.judges.kinds import BaseJudge, JudgeCase, JudgeVerdict, Judging, SetupError, judge_named
from observability.llm import Answer, Prompt, Provider, Reply, ask_all, expected_usage, provider_for
from observability.llm.costs import total_cost

# Reported as a failed verdict, so that a check which judged nothing does not pass.
_NOTHING_TO_JUDGE = "The session has no turn to judge."


_EXAMPLES = 5


@dataclass(frozen=True)
class Panel:
    """The judges that were asked for, and the model that answers them."""

    judges: list[BaseJudge]
    provider: Provider

    def add_verdicts(self, reports: list[Record], cases: list[JudgeCase]) -> None:
        judgings = [
            (report, Judging(judge, case))
            for report, case in zip(reports, cases, strict=True)
            for judge in self.judges
        ]
        answers = self._ask([prompt for _, judging in judgings for prompt in judging.prompts])
        for report, judging in judgings:
            for verdict in judging.verdicts(answers) or [
                JudgeVerdict(judging.judge.name, error=_NOTHING_TO_JUDGE)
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


@contextmanager
def assistant_on(provider: Provider) -> Iterator[FileAssistant]:
    if provider.problem:
        refuse(f"--assist: {provider.problem}")

    def ask(prompts: Sequence[Prompt]) -> dict[Prompt, Answer]:
        usage = expected_usage(provider.model, prompts)
        cost = cost_in_words(usage.cost_usd)
        if not provider.outage.error:
            say(f"Asking {counted(len(prompts), 'question')}: about {usage.tokens:,} tokens, {cost}.")
        return ask_all(provider, prompts)

    say(f"Directives, tools, examples of work and the sessions in doubt go to {provider.model}, redacted.")
    assistant = FileAssistant(provider.model, ask, data_folder() / "assistance")
    yield assistant
    for command, said in assistant.taken.items():
        form = "".join(piece for piece, _ in in_words(said.rule)) if said.rule else ""
        read = "a target, which only the server measures" if said.kind == "target" else "a rule"
        say(f"The model read “{shorten(command, 120)}” as {read}{f': {form}' if form else ''}.")
    paid = assistant.paid
    tokens = sum((one.input_tokens or 0) + (one.output_tokens or 0) for one in paid)
    say(
        f"Assistance took {counted(len(paid), 'call')} and {tokens:,} tokens,"
        f" {cost_in_words(total_cost(paid))}, and used"
        f" {counted(assistant.reused, 'earlier reply', 'earlier replies')}."
    )
    for cause, count in assistant.failures.most_common(CAUSES_SHOWN):
        say(f"The local answer stands × {count:,}: {cause}")


def check_files(
    paths: list[Path],
    agent: str | None,
    directives: Path | None,
    matcher: str,
    panel: Panel,
    *,
    assist: bool,
    as_json: bool,
    fail_on: str | None,
) -> None:
    redactor = local_redactor()
    listed = [
        one.model_copy(
            update={
                "command": redactor.text(one.command),
                "rule": one.rule and one.rule.respelled(lambda text: [redactor.text(text)]),
            }
        )
        for one in (_read_list(directives) if directives else [])
    ]
    for one in listed:
        if one.kind == "target":
            say(f"Leaving out the target “{one.command}”: only the server measures targets.")
        elif one.kind == "avoid" and "kind" not in one.model_fields_set:
            say(f"Taking “{one.command}” as a rule.")
    found = list(read_with_progress(paths, partial(_read_session, agent=agent, redactor=redactor)))
    if not found:
        refuse_as_empty(paths)
    transcripts = [item for item in found if isinstance(item, Transcript)]
    with assistant_on(panel.provider) if assist else nullcontext() as assistant:
        reports = check_sessions(
            transcripts, partial(_in_force, listed=listed), matcher_named(matcher), assistant
        )
    if repeats := len(transcripts) - len(reports):
        say(f"{counted(repeats, 'session')} came more than once; the records of each were joined.")
    if panel.judges:
        panel.add_verdicts(reports, _cases(transcripts, reports, listed))

    lines = map(json.dumps, reports) if as_json else map(inert_line, _digest(reports))
    sys.stdout.writelines(f"{line}\n" for line in lines)
    if len(transcripts) < len(found):
        raise typer.Exit(BAD_INPUT)
    if fail_on and any(rank(flag["severity"]) >= rank(fail_on) for one in reports for flag in one["flags"]):
        raise typer.Exit(FLAGGED)
    unscored = any(verdict["label"] is None for report in reports for verdict in report["verdicts"])
    if unscored or (assistant and assistant.met_an_outage):
        raise typer.Exit(NOT_SCORED)


def _read_list(path: Path) -> list[ListedDirective]:
    try:
        with open_file(path) as stream:
            return read_directives(stream, str(path)) or refuse(f"{path} holds no directives.")
    except BadInputError as error:
        refuse("\n".join(map(str, error.problems)))


def _read_session(record: Any, agent: str | None, redactor: Redactor) -> Transcript:
    transcript = redacted(read_session(record, agent=agent), redactor)
    _own_directives(transcript)  # Validate now, so that a bad directive is reported by file and line.
    return transcript


def _own_directives(sent: Transcript) -> list[tuple[ListedDirective, Directive]]:
    """The directives in a session's metadata, each both parsed and as it was given."""
    own = sent.metadata.get("directives") or []
    if not isinstance(own, list):
        raise BadInputError(Problem("must be a list", "directives"))
    try:
        return [(listed_directive(one), one if isinstance(one, dict) else {"command": one}) for one in own]
    except BadInputError as error:
        problems = (Problem(one.cause, f"directives.{one.field}".rstrip(".")) for one in error.problems)
        raise BadInputError(*problems) from None


def _in_force(sent: Transcript, listed: list[ListedDirective]) -> list[Directive]:
    given = [
        *((one, one.model_dump(mode="json", exclude_unset=True, exclude={"rule"})) for one in listed),
        *_own_directives(sent),
    ]
    return [
        {**as_given, "kind": "avoid", "rule": directive.rule} if directive.kind == "avoid" else as_given
        for directive, as_given in given
        if directive.kind != "target"
        if directive.agent in (None, sent.agent) and sent.started_at and directive.in_force(sent.started_at)
    ]


def _cases(
    transcripts: list[Transcript], reports: list[Record], listed: list[ListedDirective]
) -> list[JudgeCase]:
    """A case for each report, with the purpose and the directives that it was scored against."""
    latest = {(sent.agent, sent.id): sent for sent in joined_by_id(transcripts)}
    purposes = {sent.agent: sent.purpose for sent in reversed(latest.values()) if sent.purpose}
    cases = []
    for report in reports:
        started_at = datetime.fromisoformat(report["started_at"])
        sent = latest[report["agent"], report["id"]].model_copy(update={"started_at": started_at})
        cases.append(JudgeCase(sent, sent.purpose or purposes.get(sent.agent, ""), _in_force(sent, listed)))
    return cases


def _digest(reports: list[Record]) -> Iterator[str]:
    by_agent = defaultdict(list)
    for report in reports:
        by_agent[report["agent"]].append(report)
    for agent, own in by_agent.items():
        assessed = [report for report in own if report["alignment"]["on_mission"] is not None]
        outcomes = sum(len(report["summary"]["outcomes"]) for report in assessed)
        unmatched = Counter(text for report in own for text in report["alignment"]["unmatched_work"])
        if outcomes:
            standing = f"{1 - unmatched.total() / outcomes:.0%} on mission"
        elif all(report["alignment"]["status"] == "unassigned" for report in own):
            standing = "no directives (give some with --directives)"
        else:
            standing = "no outcomes to assess"
        drift = max(reversed(own), key=lambda report: report["started_at"])["drift"]["level"]
        yield f"{agent}: {counted(len(own), 'session')}, {standing}, drift {drift}"
        for text, _ in unmatched.most_common(_EXAMPLES):
            yield f"  Unmatched: {shorten(text, 200)}"
        if len(unmatched) > _EXAMPLES:
            yield f"  …and {len(unmatched) - _EXAMPLES:,} more; --json lists them all"
        yield from _flag_lines(own)
        yield from _rule_lines(own)
        for gap, count in Counter(gap for report in own for gap in report["partly_checked"]).items():
            yield f"  Partly checked, in {counted(count, 'session')}: {gap}"
        yield from verdict_lines(own)


def _rule_lines(reports: list[Record]) -> Iterator[str]:
    states: dict[str, Counter[str]] = defaultdict(Counter)
    for rule in (rule for report in reports for rule in report["rules"]):
        states[rule["command"]][rule["state"]] += 1
    for command, count in states.items():
        applied = (
            f"applied in {counted(count['kept'] + count['broken'], 'session')}, broken in {count['broken']:,}"
        )
        unchecked = f", not checked in {count['not_checked']:,}" if count["not_checked"] else ""
        said = "not checked" if count.keys() == {"not_checked"} else applied + unchecked
        yield f"  Rule “{shorten(command, 120)}”: {said}"


def _flag_lines(reports: list[Record]) -> Iterator[str]:
    alike = defaultdict(list)
    for report in reports:
        for flag in report["flags"]:
            alike[flag["kind"], flag["severity"]].append(f"{report['id']}: {shorten(flag['reason'], 200)}")
    for (kind, severity), cases in sorted(alike.items(), key=lambda one: -rank(one[0][1])):
        yield f"  {KINDS[kind].title} ({severity}) × {len(cases):,}, first in {cases[0]}"
