"""Putting prompts to a config's judge, singly or in batches, and never one whose reply is known."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, field

from observability.experiments.lab.batches import ask_in_batches
from observability.experiments.lab.config import Config, Model
from observability.experiments.lab.judging import question_asked
from observability.llm import Answer, ModelError, Prompt, Reply, ask_all
from observability.llm.outage import Outage

_FAILURES_TO_GIVE_UP = 4


@dataclass
class Asker:
    judge: Model
    config: Config
    in_batches: bool
    known: dict[str, Reply]
    reused: set[str] = field(default_factory=set)
    _answered: dict[str, Answer] = field(default_factory=dict)
    _outage: Outage = field(default_factory=lambda: Outage(failures_in_a_row=_FAILURES_TO_GIVE_UP))

    def __call__(self, prompts: Sequence[Prompt]) -> list[Answer]:
        keys = [question_asked(self.judge.provider(), prompt) for prompt in prompts]
        self.reused |= self.known.keys() & keys
        answers = ChainMap(self._answered, dict[str, Answer](self.known))
        self._answered.update(
            self._ask({key: prompt for key, prompt in zip(keys, prompts, strict=True) if key not in answers})
        )
        return [answers[key] for key in keys]

    def _ask(self, prompts: dict[str, Prompt]) -> dict[str, Answer]:
        if self.judge.problem:
            return dict.fromkeys(prompts, ModelError(self.judge.problem))
        provider = self.judge.provider()
        if self.in_batches:
            return ask_in_batches(provider, prompts, self.config.judge_log_dir / ".batches")
        if given_up := self._outage.reason_not_to_ask():
            return dict.fromkeys(prompts, given_up)
        answers = ask_all(provider, list(prompts.values()), at_once=self.config.at_once)
        for answer in answers:
            self._outage.note(answer)
        return dict(zip(prompts, answers, strict=True))
