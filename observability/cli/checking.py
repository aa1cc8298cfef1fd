"""`onmission check`: scoring files with no database, no server and no Django."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import typer

from agents.joining import joined_by_id
from agents.readers.files import open_file
from agents.readers.native import read_session
from agents.readers.problems import BadInputError, Problem
from agents.redaction.redactor import Redactor
from agents.redaction.sessions import redacted
from agents.text import counted, shorten
from agents.transcript import Transcript
from directives.alignment import Directive
from directives.lists import ListedDirective, listed_directive, read_directives
from directives.matching import matcher_named
from observability.analysis.flags import KINDS, rank
from observability.analysis.report import Record, check_sessions
from observability.cli.assistance import assistant_on
from observability.cli.judging import Panel, verdict_lines
from observability.cli.redacting import local_redactor
from observability.cli.terminal import (
    BAD_INPUT,
    FLAGGED,
    NOT_SCORED,
    inert_line,
    read_with_progress,
    refuse,
    refuse_as_empty,
    say,
)
from observability.judges.kinds import Case

_EXAMPLES = 5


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
    if any(verdict["label"] is None for report in reports for verdict in report["verdicts"]):
        raise typer.Exit(NOT_SCORED)


def _read_list(path: Path) -> list[ListedDirective]:
    try:
        with open_file(path) as stream:
            return read_directives(stream, str(path)) or refuse(f"{path} holds no directives.")
    except BadInputError as error:
        refuse("\n".join(map(str, error.problems)))


def _read_session(record: Any, agent: str | None, redactor: Redactor) -> Transcript:
    transcript = redacted(read_session(record, agent=agent), redactor)
    _own_directives(transcript)  # Refused here, a bad one is named by file and line.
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


def _cases(transcripts: list[Transcript], reports: list[Record], listed: list[ListedDirective]) -> list[Case]:
    """A case for each report, with the purpose and the directives that it was scored against."""
    latest = {(sent.agent, sent.id): sent for sent in joined_by_id(transcripts)}
    purposes = {sent.agent: sent.purpose for sent in reversed(latest.values()) if sent.purpose}
    cases = []
    for report in reports:
        started_at = datetime.fromisoformat(report["started_at"])
        sent = latest[report["agent"], report["id"]].model_copy(update={"started_at": started_at})
        cases.append(Case(sent, sent.purpose or purposes.get(sent.agent, ""), _in_force(sent, listed)))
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
