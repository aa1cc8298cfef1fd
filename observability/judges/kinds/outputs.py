"""An agent's output, which judges read: its replies, and what it put in files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from agents.calls import Call, calls_in
from agents.text import short_digest, shorten
from agents.text.values import first_of, objects_in, text_in
from agents.transcript import Message
from observability.llm.evidence import Entry, thought_in

NO_OUTPUT = "The agent created no file and gave no reply, so there is no output to judge."

_CONTENT_KEYS = ("content", "contents", "file_text", "file_content", "text", "body", "data")
_OLD_KEYS = ("old_string", "old_str", "oldString", "oldText")
_NEW_KEYS = ("new_string", "new_str", "newString", "newText", "insert_text", "new_source")
# Replacing every occurrence again and again could otherwise grow a file without bound.
_MAX_EDITED_CHARACTERS = 2**20


@dataclass(frozen=True)
class Output:
    """A reply, or a text put in a file.

    Judges read the last file that the agent created, as edited, or else its last reply.
    """

    text: str
    message: int
    path: str | None = None
    is_edit: bool = False
    """The text was put into a file that was already there."""
    outdated: bool = False
    """The file was changed afterwards, in a way that cannot be followed."""

    @property
    def unread_changes(self) -> str:
        return f"Later changes to {shorten(self.path or '', 120)} were not read." if self.outdated else ""

    @property
    def subject(self) -> str:
        """The subject of a flag on this output. Once dismissed, it must not cover a later, different one."""
        return short_digest(self.text)

    @property
    def entry(self) -> Entry:
        return Entry(self.message, f"the file {shorten(self.path, 120)}" if self.path else "agent", self.text)


def output_of(messages: Sequence[Message]) -> Output | None:
    calls = [call for call in calls_in(messages) if not call.failed]
    for index in reversed(range(len(calls))):
        if created := [one for one in _written_by(calls[index]) if not one.is_edit]:
            return reduce(_edited, calls[index + 1 :], created[-1])
    return next(_replies(messages, reversed(range(len(messages)))), None)


def writings_in(messages: Sequence[Message]) -> list[Output]:
    """Every reply, and every text that the agent put in a file, in order."""
    in_files = (one for call in calls_in(messages) if not call.failed for one in _written_by(call))
    return sorted([*_replies(messages, range(len(messages))), *in_files], key=lambda one: one.message)


def _replies(messages: Sequence[Message], numbers: Iterable[int]) -> Iterator[Output]:
    for number in numbers:
        if messages[number].role == "assistant" and (reply := thought_in(messages[number]).answer):
            yield Output(reply, number)


def _verbs_by_path(call: Call) -> dict[str, str]:
    return {path: one.verb for one in call.actions if one.verb in ("write", "edit") for path in one.paths}


def _replacements(call: Call) -> list[tuple[str, str, bool]]:
    """A call's edits, each as the old text, the new, and whether every occurrence is meant."""
    return [
        (
            text_in(first_of(edit, *_OLD_KEYS)),
            text_in(first_of(edit, *_NEW_KEYS)),
            bool(edit.get("replace_all")),
        )
        for edit in objects_in(call.arguments.get("edits")) or [call.arguments]
    ]


def _edited(output: Output, call: Call) -> Output:
    own = f"/{output.path}"
    if not any(own.endswith(f"/{path}") or f"/{path}".endswith(own) for path in _verbs_by_path(call)):
        return output
    for old, new, everywhere in _replacements(call):
        times = output.text.count(old) if everywhere else 1
        if not old or old not in output.text or len(output.text) + times * len(new) > _MAX_EDITED_CHARACTERS:
            return replace(output, outdated=True)
        output = replace(output, text=output.text.replace(old, new, times), message=call.number)
    return output


def _written_by(call: Call) -> list[Output]:
    if not (verbs := _verbs_by_path(call)):
        return []
    path = list(verbs)[-1]
    if isinstance(content := first_of(call.arguments, *_CONTENT_KEYS), str):
        return [Output(content, call.number, path, is_edit=verbs[path] == "edit")]
    if added := [Output(new, call.number, path, is_edit=True) for _, new, _ in _replacements(call) if new]:
        return added
    return [
        Output(one.content, call.number, one.paths[-1], is_edit=one.verb == "edit")
        for one in call.actions
        if one.content is not None
    ]
