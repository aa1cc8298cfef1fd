"""Fits the models of `observability.analysis.endings`.

    python -m benchmarks.fitting.endings DATA [--write]

Prints how they do on invented trades and on public sources that were left out of the fitting.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from scipy.sparse import csr_array, vstack
from sklearn.metrics import f1_score

from agents.language.classifier import Classifier
from agents.language.embedding import Embedder, fetched_embedder
from agents.tools import Toolbox
from agents.transcript import Message
from agents.work.dialogue import turns_in
from benchmarks.fitting.models import logistic, write
from benchmarks.fitting.public import runs_in
from benchmarks.fitting.workplaces import workplaces
from observability.analysis.endings import (
    AGENT_ACTS,
    CLASSES,
    USER_ACTS,
    WEIGHTS,
    EndingReader,
    SessionResult,
    text_signals,
)

FOLDER = Path(__file__).parents[1] / "endings"
FOLDS = 4

Models = dict[str, Classifier]


@dataclass(frozen=True)
class Case:
    trade: str
    ending: str
    pushback: bool | None
    messages: list[Message]
    labels: list[str]
    """Of each message, in an invented session."""

    def reader(self, embedder: Embedder, models: Models) -> EndingReader:
        return EndingReader(self.messages, turns_in(self.messages), Toolbox(), embedder, models)


def invented_cases() -> Iterator[Case]:
    for path in sorted(FOLDER.glob("*.txt")):
        for section in f"\n{path.read_text()}".split("\n# ")[1:]:
            trade, *sessions = section.split("\n= ")
            for ending, *lines in map(str.splitlines, sessions):
                labels, _, texts = zip(*(line.partition(":") for line in lines if line.strip()), strict=True)
                if ending.strip() == "failed":
                    labels = tuple("postpones" if one == "leaves" else one for one in labels)
                messages = list(map(_message, labels, texts))
                yield Case(trade.strip(), ending.strip(), "pushback" in labels, messages, list(labels))


def _message(label: str, text: str) -> Message:
    sent: dict[str, object] = {"content": text.strip().replace("\\n", "\n")}
    if label == "call":
        name, _, arguments = text.strip().partition(" ")
        sent = {"tool_calls": [{"name": name, "arguments": arguments or "{}"}]}
    elif label in ("result", "error"):
        sent |= {"role": "tool", "is_error": label == "error"}
    return Message.model_validate({"role": "user" if label in USER_ACTS else "assistant", **sent})


def public_cases(data: Path) -> Iterator[Case]:
    for run in runs_in(data, "endings"):
        yield Case(run.workplace, run.label["ending"], run.label["pushback"], run.transcript.messages, [])


def _texts(cases: Sequence[Case]) -> Iterator[tuple[str, str]]:
    """Each message that has a label, as the models see it."""
    for case in cases:
        for turn in turns_in(case.messages):
            said = [(turn.number, turn.said), *((reply.number, reply.text) for reply in turn.replies)]
            if case.labels:
                yield from ((text, case.labels[number]) for number, text in said if text)
            elif case.pushback is False and turn.number:
                yield turn.said, "calm"


@cache
def _lone_texts() -> list[tuple[str, str]]:
    """Those in messages/, and those of the workplaces whose labels mean the same here."""
    lines = (line for path in sorted(FOLDER.glob("messages/*.txt")) for line in path.read_text().splitlines())
    labelled = [
        (_message(label, text), label) for label, _, text in (one.partition(":") for one in lines if one)
    ]
    names = {"request": "user", "delivers": "delivers", "asks": "asks", "pleasantry": "pleasantry"}
    for conversation in (one for place in workplaces() for one in place.conversations):
        for earlier, line in pairwise(conversation):
            label = "user" if (earlier.label, line.label) == ("asks", "follows") else names.get(line.label)
            labelled += [(line.message, label)] if label else []
    turns = ((turn, label) for message, label in labelled for turn in turns_in([message]))
    return [(turn.said or turn.replies[0].text, label) for turn, label in turns]


@cache
def _row(embedder: Embedder, text: str) -> csr_array:
    return csr_array(text_signals(embedder, text)[None])


def fit_acts(cases: Sequence[Case], embedder: Embedder) -> Models:
    texts = list(dict.fromkeys([*_texts(cases), *_lone_texts()]))

    def fitted(names: Sequence[str], extra: Sequence[tuple[str, str]] = ()) -> Classifier:
        rows, labels = zip(
            *((_row(embedder, text), label) for text, label in (*texts, *extra) if label in names),
            strict=True,
        )
        return logistic(vstack(rows), labels, freedom=10)

    # Of a public session with no pushback, each message is taken for the likeliest other act.
    first, others = fitted(USER_ACTS), [at for at, name in enumerate(USER_ACTS) if name != "pushback"]
    calm = [
        (text, USER_ACTS[max(others, key=first.logits(text_signals(embedder, text)).__getitem__)])
        for text, label in texts
        if label == "calm"
    ]
    return {"agent_act": fitted(AGENT_ACTS), "user_act": fitted(USER_ACTS, calm)}


def _with_variants(case: Case, embedder: Embedder, acts: Models) -> Iterator[Case]:
    """Also as an agent that records only its calls would send it, and cut off before its first change."""
    yield case
    changes = case.reader(embedder, acts).changes if case.labels and case.ending == "done" else []
    if changes and not case.pushback:
        yield replace(case, messages=case.messages[: changes[-1].messages[-1] + 1])
        if case.labels[changes[0].number - 1] == "result":
            yield replace(case, ending="failed", messages=case.messages[: changes[0].number])


def fit(cases: Sequence[Case], embedder: Embedder) -> Models:
    """The later two models are fitted on acts read by models that never saw that trade, as in use."""
    trades = list(dict.fromkeys(case.trade for case in cases))
    endings: list[tuple[list[float], object]] = []
    pushes: list[tuple[list[float], object]] = []
    for unseen in (trades[fold::FOLDS] for fold in range(FOLDS)):
        acts = fit_acts([case for case in cases if case.trade not in unseen], embedder)
        for case in (one for one in cases if one.trade in unseen):
            reader = case.reader(embedder, acts)
            if case.labels or case.pushback is False:
                labels = dict(enumerate(case.labels))
                pushes += [
                    (reader.pushback_signals(one), labels.get(one.number) == "pushback")
                    for one in reader.user_acts
                ]
            for variant in _with_variants(case, embedder, acts):
                if not (reader := variant.reader(embedder, acts)).fact():
                    endings.append((reader.signals(), variant.ending))
    later = {"ending": endings, "pushback": pushes}
    fitted = {
        name: logistic([one for one, _ in own], [label for _, label in own], 1) for name, own in later.items()
    }
    return fit_acts(cases, embedder) | fitted


def figures(found: Sequence[tuple[Case, SessionResult]]) -> str:
    true, given = [case.ending for case, _ in found], [result.ending or "" for _, result in found]
    names = [name for name in CLASSES if name in true]
    each = f1_score(true, given, labels=names, average=None)
    pushes = [(case.pushback, bool(result.pushback)) for case, result in found if case.pushback is not None]
    scores = ", ".join(f"{name} {one:.2f}" for name, one in zip(names, each, strict=True))
    return (
        f"{len(found)} sessions; F1 {scores};"
        f" mean {fmean(each):.3f}; no telling {given.count('')};"
        f" pushback {f1_score(*zip(*pushes, strict=True), zero_division=1):.3f}"
    )


def main() -> None:
    embedder = fetched_embedder()
    if not (embedder and embedder.is_default):
        sys.exit("The weights are for the default embedding model.")
    invented, public = list(invented_cases()), list(public_cases(Path(sys.argv[1])))
    trades = list(dict.fromkeys(case.trade for case in invented))
    sources = sorted({case.trade for case in public})
    found: list[tuple[Case, SessionResult]] = []
    for fold, source in enumerate(sources):
        unseen = {source, *trades[fold :: len(sources)]}
        models = fit([case for case in (*invented, *public) if case.trade not in unseen], embedder)
        found += [
            (one, one.reader(embedder, models).result())
            for one in (*invented, *public)
            if one.trade in unseen
        ]
    for name, own in (*((one, [one]) for one in sources), ("all public", sources), ("invented", trades)):
        sys.stdout.write(f"{name}: {figures([pair for pair in found if pair[0].trade in own])}\n")
    if "--write" in sys.argv:
        for name, model in fit([*invented, *public], embedder).items():
            write(model, WEIGHTS / f"{name}.json")


if __name__ == "__main__":
    main()
