"""Dialogue acts: what a message does in a conversation, by small models fitted on embeddings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import log1p
from pathlib import Path

import numpy as np

from agents.effects import is_general
from agents.foreign import is_foreign
from agents.language.classifier import Classifier, Numbers
from agents.language.embedding import Embedder, Vector
from agents.language.requests import request_in
from agents.language.terms import COMMON, terms_of
from agents.work.turns import Turn

WEIGHTS = Path(__file__).with_name("weights")
USER_ACTS = ("follows", "request", "social")
REPLY_ACTS = ("asks", "declines", "delivers", "pleasantry")

# A long task is known by this many of its first turns and of its last.
TURNS_COMPARED = 3
# Log odds. A follow-up that is split off looks like work that nobody assigned, so a split must be plain.
PLAINLY_NEW = 2.0


@cache
def fitted_models() -> dict[str, Classifier]:
    return {path.stem: Classifier.read(path) for path in WEIGHTS.glob("*.json")}


@dataclass
class Dialogue:
    """Classifies messages. Without the default embedding and English, punctuation and shared words decide."""

    embedder: Embedder | None
    models: Mapping[str, Classifier] = field(default_factory=fitted_models)

    def _embedder_for(self, text: str) -> Embedder | None:
        usable = self.embedder and self.embedder.is_default and not is_foreign(text)
        return self.embedder if usable else None

    def user_act(self, text: str, question: str = "") -> dict[str, float]:
        """The chance of each of USER_ACTS. `question` is the agent's, where the text answers one."""
        if embedder := self._embedder_for(text):
            chances = self.models["user_act"].chances(message_signals(embedder, text, bool(question)))
            return dict(zip(USER_ACTS, chances, strict=True))
        act = "follows" if question else "request" if request_in(text) else "social"
        return {name: float(name == act) for name in USER_ACTS}

    def reply_act(self, text: str, after_calls: bool) -> str:
        """Classify a reply as one of REPLY_ACTS."""
        if embedder := self._embedder_for(text):
            logits = self.models["reply_act"].logits(message_signals(embedder, text, after_calls))
            return REPLY_ACTS[logits.argmax()]
        return "asks" if text.endswith(("?", "？")) else "delivers"

    def is_small_talk(self, turn: Turn) -> bool:
        return bool(turn.said) and not turn.calls and self.user_act(turn.said, turn.question)["social"] > 0.5

    def starts_a_task(self, coming: Sequence[Turn], task: Sequence[Turn]) -> bool:
        """Whether the first of the `coming` turns leaves this task for another."""
        turn = coming[0]
        if self._embedder_for(turn.said):
            return bool(self.models["new_task"].logits(self.task_signals(coming, task))[0] > PLAINLY_NEW)
        return self.user_act(turn.said, turn.question)["request"] > 0.5 and not _words_shared(turn, task)

    def task_signals(self, coming: Sequence[Turn], task: Sequence[Turn]) -> list[float]:
        assert self.embedder
        turn, coming = coming[0], coming[:TURNS_COMPARED]
        earlier = [*task[:TURNS_COMPARED], *task[TURNS_COMPARED:][-TURNS_COMPARED:]]
        so_far = self.embedder.pooled(_texts_of(earlier))
        request = np.clip(self.user_act(turn.said, turn.question)["request"], 0.01, 0.99)
        tools, paths = ({one for past in earlier for one in part(past)} for part in (_tools_of, _paths_of))
        return [
            np.log(request / (1 - request)),
            # A message that names nothing must be about what went before.
            log1p(min(len(terms_of(turn.said).keys() - COMMON), 6)),
            float(self.embedder.embed(turn.said) @ so_far),
            float(self.embedder.pooled(_texts_of([turn])) @ so_far),
            float(self.embedder.pooled(_texts_of(coming)) @ so_far),
            _words_shared(turn, earlier),
            # What was only looked up so far is about to be acted on.
            not _things_in(earlier, changed=True)
            and bool(_things_in(earlier) & _things_in(coming, changed=True)),
            any(map(is_general, tools)),
            not paths.isdisjoint(_paths_of(turn)),
            bool(turn.calls) and tools >= _tools_of(turn),
            not any(one.calls for one in coming) and bool(tools),
        ]


def message_signals(embedder: Embedder, text: str, context: bool) -> Numbers:
    shape = [context, text.endswith("?"), "?" in text, log1p(min(len(text), 600)) - 4]
    vector: Vector = embedder.embed(text)
    # The shape is scaled down, so that one penalty suits all the weights.
    return np.concatenate([vector, np.array(shape, dtype=np.float64) / 3])


def _texts_of(turns: Sequence[Turn]) -> list[str]:
    return [text for turn in turns for text in (turn.said, *(reply.text for reply in turn.replies[-1:]))]


def _words_shared(turn: Turn, task: Sequence[Turn]) -> float:
    new = terms_of(turn.said).keys() - COMMON
    known = {stem for text in _texts_of(task[-2 * TURNS_COMPARED :]) for stem in terms_of(text)}
    return len(new & known) / len(new) if new else 1.0


def _paths_of(turn: Turn) -> set[str]:
    return {path for call in turn.calls for action in call.actions for path in action.paths}


def _tools_of(turn: Turn) -> set[str]:
    return {call.name for call in turn.calls}


def _things_in(turns: Sequence[Turn], *, changed: bool = False) -> set[str]:
    """The stems of what these turns' calls work on."""
    actions = (
        call.action for turn in turns for call in turn.calls if call.action.changes_something or not changed
    )
    return {stem for action in actions for stem in terms_of(f"{action.object} {action.area}")}
