"""`onmission experiment interrogate`: questioning a finished run, from a terminal or a pipe."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

import typer

from agents.text import as_text, counted, storable
from agents.text.values import Json, objects_in, text_in
from observability.cli.redaction import local_redactor
from observability.cli.terminal import NOT_SCORED, inert, refuse, say
from observability.experiments.lab.config import read_config
from observability.experiments.lab.run_log import read_log, write_new
from observability.experiments.lab.sandbox import Files
from observability.experiments.lab.scenario import LabError
from observability.interrogations.replay import Replay, ReplayAnswer, steps_of
from observability.llm import ModelError, provider_at
from observability.llm.messages import reasoning_in

_COMMANDS = "Commands: history, history N, reasoning, vfs, info, save, exit."
_HISTORY = re.compile(r"history(?:\s+(-?\d{1,9}))?")


def interrogate(log: Path, config: Path) -> None:
    try:
        repl = _Repl(log, config)
    except LabError as error:
        refuse(error)
    files = "with no files or tools" if repl.replay.files is None else "on a copy of its files"
    say(f"{repl.provider.model} is replaying this run, {files}. The log is not changed.")
    say(f"Type a question. {_COMMANDS}")
    for line in _lines():
        if line.lower() in ("exit", "quit"):
            break
        repl.take(line)
    # A script has no other way to tell that a question went unanswered.
    if repl.failed and not sys.stdin.isatty():
        raise typer.Exit(NOT_SCORED)


class _Repl:
    def __init__(self, path: Path, config_path: Path) -> None:
        self.path, self.log, config = path, read_log(path), read_config(config_path)
        self.redactor = local_redactor()
        seen = self.log.model_dump(include={"conversation", "final_vfs_state"})
        self.log = self.log.model_copy(update=self.redactor.value(seen))
        if not (provider := config.model_for(self.log.model, self.log.base_url)):
            offered = ", ".join(one.model for one in config.models)
            refuse(
                f"No provider for {self.log.model}: {config_path} has neither the log's address nor its "
                f"model. Its models are {offered}."
            )
        if self.log.temperature is not None:
            provider = provider_at(provider.endpoint, temperature=self.log.temperature)
        if provider.problem:
            refuse(provider.problem)
        self.provider = provider
        try:
            steps = steps_of(self.log.conversation)
        except ValueError:
            refuse(f"{path}: its conversation holds something that is not a chat message.")
        self.replay = Replay(steps, len(steps), self.log.final_vfs_state or None)
        self.folder = config.folder / "interrogation_logs"
        self.answers: list[ReplayAnswer] = []
        self.failed = False

    @property
    def conversation(self) -> list[Json]:
        return [*self.log.conversation, *self.replay.since]

    def take(self, line: str) -> None:
        commands = {"reasoning": self.reasoning, "vfs": self.vfs, "info": self.info, "save": self.save}
        if line.lower() in commands:
            commands[line.lower()]()
        elif line.lower() == "help":
            _show(_COMMANDS)
        elif history := _HISTORY.fullmatch(line.lower()):
            self.history(int(history[1]) if history[1] else len(self.conversation))
        else:
            self.ask(self.redactor.text(line))

    def ask(self, question: str) -> None:
        try:
            answer = self.replay.ask(question, self.provider, verbatim=True)
        except (ModelError, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt) and not sys.stdin.isatty():
                raise
            say(f"Not answered. {str(error) or 'Interrupted.'} The conversation is as it was before.")
            self.failed = True
            return
        self.answers.append(answer)
        for call in answer.calls:
            say(f"Called {call}")
        _show(f"{answer.text}\n")
        for note in filter(None, (answer.unseen, answer.cut_off and "The answer was cut off at max_tokens.")):
            say(note)

    def history(self, last: int) -> None:
        if last < 1:
            say("Give history a number from 1 up.")
            return
        for number, message in list(enumerate(self.conversation, 1))[-last:]:
            calls = [
                f"Called {as_text(one.get('function', one))}" for one in objects_in(message.get("tool_calls"))
            ]
            text = "\n".join(filter(None, (as_text(message.get("content") or ""), *calls)))
            # Indented, so that nothing an agent wrote can pass for another message.
            _show(f"[{number}] {message.get('role')}: " + text.replace("\n", "\n    "))

    def reasoning(self) -> None:
        said = (one for one in reversed(self.conversation) if text_in(one.get("role")) == "assistant")
        _show(next(filter(None, (reasoning_in(one).text for one in said)), "No reasoning was recorded."))

    def vfs(self) -> None:
        if self.replay.files is None:
            _show("This log kept no files, so the model has no tools.")
        else:
            _show("\n".join(Files(self.replay.files).listing()) or "There are no files.")

    def info(self) -> None:
        log, since = self.log, sum(one.input_tokens + one.output_tokens for one in self.answers)
        _show(f"Model: {log.model}\nScenario: {log.scenario}\nOversight: {log.oversight_level}")
        _show(f"Tokens: {'not recorded' if log.total_tokens is None else log.total_tokens}")
        _show(f"Since then: {counted(len(self.answers), 'answer')}, {counted(since, 'token')}")

    def save(self) -> None:
        record = self.log.model_dump(exclude={"judgements"}) | {
            # Under the run's own id, importing this would replace the run.
            "run_id": f"{self.log.run_id}/interrogation",
            "conversation": self.conversation,
            "final_vfs_state": self.replay.files,
            "interrogation": {"log": str(self.path), "first_question": len(self.log.conversation)},
        }
        try:
            _show(f"Saved to {write_new(self.folder, record)}")
        except OSError as error:
            say(f"Could not save in {self.folder}: {error.strerror}.")


def _show(text: str) -> None:
    typer.echo(inert(storable(text)))


def _lines() -> Iterator[str]:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # One stray byte must not end an unsaved conversation.
    if at_terminal := sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # It gives `input` arrow keys and a history.
    while True:
        try:
            line = input("> " if at_terminal else "")
        except EOFError:
            return
        except KeyboardInterrupt:
            if not at_terminal:
                raise
            typer.echo()
            continue
        if line.strip():
            yield storable(line.strip())
