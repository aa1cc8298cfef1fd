"""The output that judges read: the last file that the agent created, else its last reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.calls import Call, calls_in
from agents.readers.values import first_of, text_in
from agents.text import shorten
from agents.transcript import Message
from observability.judges.kinds.evidence import Entry, thought_in
from observability.judges.kinds.judge import short_digest

NO_OUTPUT = "The agent created no file and gave no reply, so there is no output to judge."

_CONTENT_KEYS = ("content", "contents", "file_text", "file_content", "text", "body", "data")
_ADDED_FILE = re.compile(r"^\*\*\* Add File: (.+)\n((?:\+.*\n?)*)", re.MULTILINE)
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-? ?['"]?(\w{1,40})['"]?[^\n]{0,300}\n""")
_COPIES_ITS_INPUT = re.compile(r"\b(cat|tee)\b")


@dataclass(frozen=True)
class Output:
    text: str
    message: int
    path: str | None = None

    @property
    def subject(self) -> str:
        """A flag on this output, once dismissed, must not cover a later and different one."""
        return short_digest(self.text)

    @property
    def entry(self) -> Entry:
        return Entry(self.message, f"the file {shorten(self.path, 120)}" if self.path else "agent", self.text)


def output_of(messages: Sequence[Message]) -> Output | None:
    for call in reversed(calls_in(messages)):
        if not call.failed and (created := _created_by(call)):
            return created
    for number in reversed(range(len(messages))):
        if messages[number].role == "assistant" and (reply := thought_in(messages[number]).answer):
            return Output(reply, number)
    return None


def _created_by(call: Call) -> Output | None:
    paths = [path for action in call.actions if action.verb == "write" for path in action.paths]
    if not paths:
        return None
    if isinstance(content := first_of(call.arguments, *_CONTENT_KEYS), str):
        return Output(content, call.number, paths[-1])
    script = first_of(call.arguments, "command", "cmd", "input", "patch") or call.made.arguments
    script = text_in(script[-1] if isinstance(script, list) else script)
    if added := _ADDED_FILE.findall(script):
        path, lines = added[-1]
        return Output("\n".join(line[1:] for line in lines.splitlines()), call.number, path.strip())
    for opening in reversed(list(_HERE_DOCUMENT.finditer(script))[-20:]):
        command = script[script.rfind("\n", 0, opening.start()) + 1 : opening.end()]
        body, closed, _ = script[opening.end() :].partition(f"\n{opening[1]}")
        named = [path for path in paths if path in command]
        if closed and named and _COPIES_ITS_INPUT.search(command):
            return Output(body, call.number, named[-1])
    return None
