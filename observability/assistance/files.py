"""Assistance for `onmission check`, which has no database. Replies are kept in a folder, by their input."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from agents.transcript import Transcript
from directives.alignment import Alignment, Directive, MatchedOutcome, assignments_in, commands_of
from directives.rules.catalogue import Catalogue
from directives.rules.form import Rule
from observability.analysis.assessment import Assessment
from observability.analysis.second_opinion import SecondOpinion
from observability.assistance.questions.directives import DIRECTIVES_A_CALL, DraftAnswer, DraftQuestion
from observability.assistance.questions.question import Found, ModelQuestion, UnusableError, chunks
from observability.assistance.questions.sessions import SessionQuestion
from observability.assistance.questions.work import (
    KINDS_A_CALL,
    TOOLS_A_CALL,
    KindAnswer,
    MatchQuestion,
    ToolQuestion,
    is_open_to_question,
)
from observability.llm import Answer, ModelError, Prompt, Reply


@dataclass
class FileAssistant:
    """An `analysis.report.Assistant`. With no manager to approve its drafts, they are used at once."""

    model: str
    ask: Callable[[Sequence[Prompt]], dict[Prompt, Answer]]
    folder: Path
    paid: list[Reply] = field(default_factory=list)
    reused: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    met_an_outage: bool = False
    """Some question went unanswered through a fault of the provider or the account."""
    drafts: dict[str, DraftAnswer] = field(default_factory=dict)
    """The drafts for the current agent, by wording."""
    taken: dict[str, DraftAnswer] = field(default_factory=dict)
    """The drafts, for any agent, that changed how a directive was read."""

    def learn(
        self, catalogue: Catalogue, directives: Sequence[Directive], draft: Callable[[str], Rule | None]
    ) -> None:
        names = [name for name in catalogue.names if is_open_to_question(catalogue, name)]
        for roles in self._answers([ToolQuestion(catalogue, some) for some in chunks(names, TOOLS_A_CALL)]):
            catalogue.toolbox.by_model.update(roles or {})
        unclear = (
            one["command"]
            for one in directives
            if "kind" not in one
            or (one["kind"] == "avoid" and not (one.get("rule") or draft(one["command"])))
        )
        questions = [
            DraftQuestion(some, catalogue) for some in chunks(list(dict.fromkeys(unclear)), DIRECTIVES_A_CALL)
        ]
        self.drafts = {key: one for found in self._answers(questions) for key, one in (found or {}).items()}

    def reread(
        self, directives: Sequence[Directive], draft: Callable[[str], Rule | None]
    ) -> Iterator[Directive]:
        for one in directives:
            said = self.drafts.get(one["command"])
            kind = one.get("kind") or (said.kind if said else "do")
            if said and (kind != one.get("kind", "do") or (kind == "avoid" and said.rule)):
                self.taken[one["command"]] = said
            if kind == "avoid":
                yield {
                    **one,
                    "kind": kind,
                    "rule": one.get("rule") or (said and said.rule) or draft(one["command"]),
                }
            elif kind != "target":
                yield one

    def scope_of(self, command: str) -> Sequence[str]:
        return said.scope if (said := self.drafts.get(command)) else []

    def opinions(self, sessions: Sequence[tuple[Transcript, Assessment]]) -> list[SecondOpinion | None]:
        return self._answers(
            [
                SessionQuestion(sent, found.doubts, commands_of(assignments_in(found.work.directives)))
                for sent, found in sessions
            ]
        )

    def matched(self, alignments: Sequence[Alignment], purpose: str) -> list[Alignment]:
        examples: dict[str, dict[str, None]] = defaultdict(dict)
        for piece in (piece for one in alignments for piece in one.work):
            examples[piece.kind][piece.outcome.text] = None
        commands = list(dict.fromkeys(text for one in alignments for text in commands_of(one.directives)))
        groups = chunks(list(examples), KINDS_A_CALL)
        questions = [
            MatchQuestion([list(examples[title]) for title in some], commands, purpose) for some in groups
        ]
        answers = {
            some[place]: answer
            for some, found in zip(groups, self._answers(questions), strict=True)
            for place, answer in (found or {}).items()
        }
        return [
            replace(one, work=[_overruled(piece, answers.get(piece.kind), one) for piece in one.work])
            for one in alignments
        ]

    def _answers(self, questions: Sequence[ModelQuestion[Any, Found]]) -> list[Found | None]:
        """Answer each question from the cache or the model. None where the local answer must stand."""
        prompts = [question.prompt() for question in questions]
        replies: dict[Prompt, Answer] = {one: kept for one in prompts if (kept := self._kept(one))}
        self.reused += len(replies)
        new = [one for one in dict.fromkeys(prompts) if one not in replies]
        replies |= self.ask(new) if new else {}
        self.paid += [reply for one in new if isinstance(reply := replies[one], Reply)]
        return [
            self._read(question, one, replies[one]) for question, one in zip(questions, prompts, strict=True)
        ]

    def _read(self, question: ModelQuestion[Any, Found], prompt: Prompt, reply: Answer) -> Found | None:
        """Parse a reply. Only a usable one is cached, so that the next run asks again for the others."""
        try:
            if isinstance(reply, ModelError):
                self.met_an_outage |= reply.is_an_outage
                raise UnusableError(reply.cause)
            found = question.read(reply)
        except UnusableError as error:
            self.failures[str(error)] += 1
            return None
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.folder / prompt.digest(self.model)).write_text(json.dumps(reply.text), "utf-8")
        return found

    def _kept(self, prompt: Prompt) -> Reply | None:
        try:
            return Reply(json.loads((self.folder / prompt.digest(self.model)).read_text("utf-8")))
        except (OSError, ValueError):
            return None


def _overruled(piece: MatchedOutcome, answer: KindAnswer | None, alignment: Alignment) -> MatchedOutcome:
    if answer is None:
        return piece
    commands = commands_of(alignment.directives)
    served = [at for wanted in answer.commands for at, command in enumerate(commands) if command == wanted]
    match = piece.match.overruled(served, sure=answer.sure)
    return replace(piece, kind=answer.title or piece.kind, match=match, decided_by="model")
