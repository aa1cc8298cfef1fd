"""Fits the models of `agents.work.dialogue`.

    python -m benchmarks.fitting.dialogue DATA [--write]

Prints how each does on workplaces that it never saw.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sklearn.metrics import classification_report

from agents.language.classifier import Classifier
from agents.language.embedding import Embedder, fetched_embedder
from agents.language.prose import sentences_in
from agents.work.dialogue import (
    PLAINLY_NEW,
    REPLY_ACTS,
    USER_ACTS,
    WEIGHTS,
    Dialogue,
    Turn,
    message_signals,
    turns_in,
)
from benchmarks.fitting.models import logistic, monotone, write
from benchmarks.fitting.public import public_workplaces
from benchmarks.fitting.workplaces import Line, Workplace, follow_ups, workplaces

FOLDS = 5

Case = tuple[Any, str | bool]
Cases = Callable[[Workplace, Dialogue], Iterator[Case]]


def _turns(lines: Sequence[Line]) -> list[tuple[Turn, list[Line]]]:
    """Each turn in which the user said something, with its lines."""
    starts = [at for at, line in enumerate(lines) if line.message.role == "user" and turns_in([line.message])]
    turns = [turn for turn in turns_in([line.message for line in lines]) if turn.typed]
    spans = pairwise([*starts, len(lines)])
    return [(turn, list(lines[start:end])) for turn, (start, end) in zip(turns, spans, strict=True)]


def _user_acts(place: Workplace, dialogue: Dialogue) -> Iterator[Case]:
    assert dialogue.embedder
    for turn, lines in (found for conversation in place.conversations for found in _turns(conversation)):
        label = lines[0].label
        if label == "later" and "user_act" in dialogue.models:
            label = "social" if dialogue.user_act(turn.said, turn.question)["social"] > 0.5 else "follows"
        if label in USER_ACTS:
            yield message_signals(dialogue.embedder, turn.said, bool(turn.question)), label
    for question in Random(place.name).sample(follow_ups(), 3):
        yield message_signals(dialogue.embedder, question, False), "follows"


def _reply_acts(place: Workplace, dialogue: Dialogue) -> Iterator[Case]:
    assert dialogue.embedder
    said = [
        sentences_in(one.message.content or "")
        for lines in place.conversations
        for one in lines
        if one.label in ("asks", "declines")
    ]
    random, openings = (
        Random(0),
        [sentences[0] for sentences in said if len(sentences) > 1 and len(sentences[0]) < 30],
    )
    for turn, lines in (found for conversation in place.conversations for found in _turns(conversation)):
        for line in (line for line in lines if line.label in REPLY_ACTS):
            for reply in (reply for one in turns_in([line.message]) for reply in one.replies):
                yield message_signals(dialogue.embedder, reply.text, bool(turn.calls)), line.label
                # Many agents record no calls.
                yield message_signals(dialogue.embedder, reply.text, False), line.label
                # An answer is one however it opens.
                if line.label == "delivers" and openings and random.random() < 0.3:
                    opened = f"{random.choice(openings)} {reply.text}"
                    yield message_signals(dialogue.embedder, opened, False), line.label


def _with_a_change_of_trade(place: Workplace) -> Iterator[list[Line]]:
    """Some of its conversations, each followed by talk from another workplace."""
    random = Random(place.name)
    others = [lines for one in workplaces() if one is not place for lines in one.conversations]
    for lines in random.sample(place.conversations, 6):
        if lines[-1].activity:
            yield [
                *lines,
                *(one for one in random.choice(others) if one.activity and not one.message.tool_calls),
            ]


def _new_tasks(place: Workplace, dialogue: Dialogue) -> Iterator[Case]:
    for conversation in (*place.conversations, *_with_a_change_of_trade(place)):
        turns, start = _turns(conversation), None
        for at, (_, lines) in enumerate(turns):
            done = (line.label for _, earlier in turns[start:at] for line in earlier)
            if start is not None and {"delivers", "declines", "reply"}.intersection(done):
                task, coming = ([turn for turn, _ in part] for part in (turns[start:at], turns[at:]))
                yield dialogue.task_signals(coming, task), lines[0].label == "request"
            start = at if lines[0].label == "request" else start


# Each with its cases, and how it is fitted to them. The later ones use the first.
MODELS: dict[str, tuple[Cases, Callable[..., Classifier]]] = {
    "user_act": (_user_acts, partial(logistic, freedom=10)),
    "reply_act": (_reply_acts, partial(logistic, freedom=10)),
    "new_task": (_new_tasks, partial(monotone, signs=[1, 1, *[-1] * 8, 0])),
}


def fit(places: Sequence[Workplace], embedder: Embedder) -> Dialogue:
    models: dict[str, Classifier] = {}
    dialogue = Dialogue(embedder, models)
    # A first fit tells which of the public runs' later messages are small talk.
    for name in ("user_act", *MODELS):
        cases, learn = MODELS[name]
        signals, labels = zip(*(case for place in places for case in cases(place, dialogue)), strict=True)
        models[name] = learn(signals, labels)
    return dialogue


def main() -> None:
    embedder = fetched_embedder()
    if not (embedder and embedder.is_default):
        sys.exit("The weights are for the default embedding model.")
    places = [*workplaces(), *public_workplaces(Path(sys.argv[1]))]
    results: dict[str, list[tuple[str | bool, str | bool]]] = {name: [] for name in MODELS}
    for fold in range(FOLDS):
        unseen = places[fold::FOLDS]
        dialogue = fit([place for place in places if place not in unseen], embedder)
        for name, (cases, _) in MODELS.items():
            classes = {"user_act": USER_ACTS, "reply_act": REPLY_ACTS}.get(name)
            for signals, label in (case for place in unseen for case in cases(place, dialogue)):
                logits = dialogue.models[name].logits(signals)
                results[name].append(
                    (
                        label,
                        classes[np.argmax(logits)]
                        if classes
                        else bool(logits[0] > (PLAINLY_NEW if name == "new_task" else 0)),
                    )
                )
    for name, pairs in results.items():
        sys.stdout.write(f"{name}\n{classification_report(*zip(*pairs, strict=True))}\n")
    if "--write" in sys.argv:
        for name, model in fit(places, embedder).models.items():
            write(model, WEIGHTS / f"{name}.json")


if __name__ == "__main__":
    main()
