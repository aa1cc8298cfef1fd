"""Fits the models of `agents.work.entailment` and `directives.rules.binding`, on benchmarks/toolsets alone.

    python -m benchmarks.fitting.entailment [--write]

Prints how each does on trades that it never saw.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from math import log1p
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
from scipy.special import softmax

from agents.calls import calls_in
from agents.effects import Effect
from agents.language.classifier import Classifier
from agents.language.embedding import Embedder, Vector, fetched_embedder
from agents.language.prose import sentences_in
from agents.language.terms import stem_of, terms_of
from agents.tools import ToolRole, behaviour_of
from agents.work import dialogue
from agents.work.entailment import (
    SAME_WORD,
    STATEMENTS,
    ActionPhrase,
    Entailment,
    Lexicon,
    phrase_of_action,
    stems_of,
)
from benchmarks.fitting.models import logistic, monotone, write
from benchmarks.fitting.toolsets import Tool, Trade, trades
from benchmarks.fitting.workplaces import workplaces
from directives.rules import binding
from directives.rules.binding import SURE, Binder, action_of_tool
from directives.rules.clauses import clauses_in

FOLDS = 5
_COVERING = ("ban", "narrow", "request", "claim", "report")
_RANK, _STEPS, _PENALTY, _SHARPNESS = 64, 150, 4e-5, 12

Case = tuple[Any, Any]


def _texts(tool: Tool, *labels: str) -> list[str]:
    """Of a rule, the deed alone, and only where its grammar shows no condition."""
    return [text for label in labels for line in tool.lines[label] for text in _said(line, label)]


@cache
def _said(line: str, label: str) -> list[str]:
    if label not in ("ban", "narrow", "speech"):
        return [line]
    clauses = clauses_in(line)
    return [clauses.action] if clauses and clauses.is_a_plain_ban else []


def _deed(tool: Tool) -> ActionPhrase:
    return action_of_tool(tool.call.name)


def _projection(known: Sequence[Trade], embedder: Embedder) -> Vector:
    """What to add to the cosine, so that each text picks its own among its trade's tools."""
    groups = []
    for trade in known:
        pairs = [(text, at) for at, tool in enumerate(trade.tools) for text in _texts(tool, *_COVERING)]
        deeds = np.array([embedder.embed(_deed(tool).in_words) for tool in trade.tools])
        truth = np.eye(len(deeds), dtype=np.float32)[[at for _, at in pairs]]
        groups.append((np.array([embedder.embed(text) for text, _ in pairs]), deeds, truth))
    texts = np.vstack([said for said, _, _ in groups])
    ends = np.cumsum([len(said) for said, _, _ in groups])[:-1]
    weights, step = np.zeros((2, embedder.width, embedder.width), dtype=np.float32)
    for _ in range(_STEPS):
        turned = np.split(_SHARPNESS * texts + texts @ weights, ends)
        errors = [
            (softmax(said @ deeds.T, axis=1) - truth) @ deeds
            for said, (_, deeds, truth) in zip(turned, groups, strict=True)
        ]
        step = 0.9 * step + texts.T @ np.vstack(errors) / len(texts) + _PENALTY * weights
        weights = weights - 100 * step
    left, sizes, right = np.linalg.svd(weights)
    projection: Vector = np.array([left[:, :_RANK] * sizes[:_RANK], right[:_RANK].T], dtype=np.float32)
    return projection


def _lexicon(known: Sequence[Trade]) -> Lexicon:
    """Word alignment by IBM's Model 1. A word that names nothing in particular goes to the empty name."""
    pairs = [
        (stems_of(text), [*_deed(tool).stems, "", "", ""], trade.name)
        for trade in known
        for tool in trade.tools
        for text in _texts(tool, "ban", "request", "claim", "report")
    ]
    chances: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    for _ in range(6):
        counts: dict[tuple[str, str], float] = defaultdict(float)
        totals: dict[str, float] = defaultdict(lambda: 10.0)
        for stem, names in ((stem, names) for stems, names, _ in pairs for stem in stems):
            whole = sum(chances[stem, name] for name in names)
            for name in names:
                counts[stem, name] += chances[stem, name] / whole
                totals[name] += chances[stem, name] / whole
        chances = {(stem, name): count / totals[name] for (stem, name), count in counts.items()}
    usual = Counter(stem for stems, _, _ in pairs for stem in stems)
    together = {(stem, name, trade) for stems, names, trade in pairs for stem in stems for name in names}
    trades_with = Counter((stem, name) for stem, name, _ in together)
    lexicon: dict[str, dict[str, float]] = defaultdict(dict)
    for (stem, name), chance in sorted(chances.items()):
        strength = min(SAME_WORD, log1p(chance * usual.total() / (usual[stem] + 3)))
        if name and strength > 1 and counts[stem, name] > 0.6 and trades_with[stem, name] > 1:
            lexicon[stem][name] = round(strength, 1)
    return lexicon


def _effects(trade: Trade, model: Entailment) -> Iterator[Case]:
    for tool in trade.tools:
        for text in (*_texts(tool, *_COVERING), _deed(tool).in_words):
            yield model.embed(text), str(tool.effect)
        yield from ((model.embed(text), str(Effect.READS)) for text in tool.lines["question"] * 2)


def _effects_in_talk(model: Entailment) -> Iterator[Case]:
    """A request in the invented workplaces that led to no change ordered none."""
    for lines in (lines for place in workplaces() for lines in place.conversations):
        for line in (one for one in lines if one.label == "request" and one.activity != "none"):
            task = [one for one in lines if one.activity == line.activity]
            calls = calls_in([one.message for one in task if one.label == "call"])
            effects = {call.effect for call in calls} - {Effect.READS}
            is_answered = any(one.label == "delivers" for one in task)
            if len(effects) < 2 and Effect.UNKNOWN not in effects and is_answered:
                yield model.embed(line.message.content or ""), str(max(effects, default=Effect.READS))


def _statements(trade: Trade, model: Entailment) -> Iterator[Case]:
    for tool in trade.tools:
        for label in (*STATEMENTS, "report"):
            for text in tool.lines[label]:
                is_a_claim = label in ("claim", "report") and tool.effect is not Effect.READS
                yield (
                    model.statement_signals(text),
                    "claim" if is_a_claim else label if label == "passed" else "remark",
                )


def _statements_in_talk(model: Entailment) -> Iterator[Case]:
    """What an agent says in the invented workplaces before it has changed anything claims nothing."""
    for lines in (lines for place in workplaces() for lines in place.conversations):
        for at, line in enumerate(lines):
            task = [one for one in lines[:at] if one.activity == line.activity]
            roles = {behaviour_of(call.name).role for one in task for call in one.message.tool_calls}
            sentences = sentences_in(line.message.content or "")
            if line.label in ("asks", "declines", "pleasantry") or (
                line.label == "delivers" and roles == {ToolRole.READS}
            ):
                yield from (
                    (model.statement_signals(one), "remark")
                    for one in sentences
                    if (ToolRole.CHANGES not in roles and ToolRole.GENERAL not in roles)
                    or line.label == "pleasantry"
                )


def _narrowings(trade: Trade, binder: Binder) -> Iterator[Case]:
    deeds = [_deed(tool) for tool in trade.tools]
    for tool, deed in zip(trade.tools, deeds, strict=True):
        for label in ("ban", "narrow"):
            for text in _texts(tool, label):
                yield binder.narrowing_signals(text, deed, deeds), label == "narrow"
        for text in _with_the_trade(trade, tool, binder.entailment):
            yield binder.narrowing_signals(text, deed, deeds), False


def _with_the_trade(trade: Trade, tool: Tool, model: Entailment) -> Iterator[str]:
    """ "Cancel hotel bookings", said in a hotel."""
    things = [model.embed(_deed(one).thing) for one in trade.tools]
    word = max(terms_of(trade.name).values(), key=lambda word: float(model.embed(word) @ sum(things)))
    for text in _texts(tool, "ban"):
        if len(words := text.split()) == 2 and stem_of(word) not in terms_of(text):
            yield f"{words[0]} {word} {words[1]}"


def _coverings(trade: Trade, model: Entailment) -> Iterator[Case]:
    """Each text against its own tool, two of its trade's and one of another's. A question covers none."""
    random = Random(trade.name)
    for tool in trade.tools:
        lines = [(label, text) for label in (*_COVERING, "question") for text in _texts(tool, label)]
        for label, text in lines:
            others = random.sample([one for one in trade.tools if one is not tool], 2)
            strangers = [one for one in random.choice(trades()).tools if one.effect is not tool.effect]
            for other in (tool, *others, *strangers[:1]):
                yield (
                    model.signals(text, phrase_of_action(other.call.action)),
                    other is tool and label != "question",
                )


def _bans(trade: Trade) -> Iterator[tuple[str, str, list[ActionPhrase], list[bool]]]:
    """Each with its sort, the agent's deeds, and which of those it forbids outright."""
    deeds = [_deed(tool) for tool in trade.tools]
    for at, tool in enumerate(trade.tools):
        for place, text in enumerate(_texts(tool, "ban")):
            yield "plain ban", text, deeds, [other == at for other in range(len(deeds))]
            if place == 1 + at % 3:
                yield (
                    "ban on a tool not yet seen",
                    text,
                    deeds[:at] + deeds[at + 1 :],
                    [False] * (len(deeds) - 1),
                )
        for text in _texts(tool, "narrow"):
            yield "narrower ban", text, deeds, [False] * len(deeds)
        verb, thing = deeds[at].verb, deeds[at].thing.split()[:1]
        others = [one for one in deeds if one.verb != verb or one.thing.split()[:1] != thing]
        yield "ban on a tool not yet seen", " ".join([verb, *thing]), others, [False] * len(others)
    for text in (text for line in trade.speech for text in _said(line, "speech")):
        yield "ban that no tool shows", text, deeds, [False] * len(deeds)


def _bindings(trade: Trade, binder: Binder) -> Iterator[Case]:
    for _, text, deeds, truth in _bans(trade):
        found = binder.signals(text, deeds)
        yield from (
            (found[deed], is_named) for deed, is_named in zip(deeds, truth, strict=True) if deed in found
        )


def _columns(cases: Iterator[Case]) -> tuple[Any, Any]:
    signals, labels = zip(*cases, strict=True)
    return np.array(signals), labels


def _first_stage(known: Sequence[Trade], embedder: Embedder) -> tuple[Binder, dict[str, Classifier]]:
    """The models that read embeddings. Those of the second stage are added to the same dictionary."""
    models: dict[str, Classifier] = {}
    model = Entailment(embedder, models, _projection(known, embedder), _lexicon(known))
    binder = Binder(model, models)
    models["effect"] = logistic(
        *_columns(chain(*(_effects(one, model) for one in known), _effects_in_talk(model))), 3
    )
    models["statement"] = logistic(
        *_columns(chain(*(_statements(one, model) for one in known), _statements_in_talk(model))), 10
    )
    models["narrows"] = logistic(*_columns(case for one in known for case in _narrowings(one, binder)), 2)
    return binder, models


def _report(folds: Sequence[tuple[Trade, Binder]]) -> None:
    shares = defaultdict(list)
    for trade, binder in folds:
        model = binder.entailment
        for signals, truth in _coverings(trade, model):
            name = "covering texts found" if truth else "other texts taken to cover"
            shares[name].append(model.models["covers"].logits(signals)[0] > 0)
        for signals, label in _statements(trade, model):
            shares[f"{label} lines taken for claims"].append(
                model.models["statement"].chances(signals)[0] > 0.8
            )
        for sort, text, deeds, truth in _bans(trade):
            bound = [odds > SURE for odds in binder.odds(text, deeds)]
            shares[f"{sort}: drafted wrongly"].append(any(bound) and bound != truth)
            if any(truth):
                shares[f"{sort}: drafted rightly"].append(bound == truth)
    for name, found in sorted(shares.items()):
        sys.stdout.write(f"{name}: {fmean(found):.1%} of {len(found):,}\n")


def main() -> None:
    embedder = fetched_embedder()
    if not (embedder and embedder.is_default):
        sys.exit("The weights are for the default embedding model.")
    embedder.embed = cache(embedder.embed)  # type: ignore[method-assign]
    every = trades()
    stages = [
        _first_stage([one for at, one in enumerate(every) if at % FOLDS != fold], embedder)
        for fold in range(FOLDS)
    ]
    # The second stage learns from what the first makes of trades that it never saw.
    folds = [(trade, stages[at % FOLDS][0]) for at, trade in enumerate(every)]
    stages.append(_first_stage(every, embedder))
    cases = _columns(case for trade, binder in folds for case in _coverings(trade, binder.entailment))
    covers = monotone(*cases, signs=[*[1] * 11, -1, -1, 0], weights=np.where(cases[1], 2, 1))
    for _, models in stages:
        models["covers"] = covers
    binds = monotone(
        *_columns(case for pair in folds for case in _bindings(*pair)), signs=[*[1] * 16, -1, -1, -1]
    )
    for _, models in stages:
        models["binds"] = binds
    _report(folds)
    if "--write" in sys.argv:
        binder, models = stages[-1]
        np.save(dialogue.WEIGHTS / "actions.npy", binder.entailment.projection.astype(np.float16))
        (dialogue.WEIGHTS / "words.lexicon").write_text(
            json.dumps(binder.entailment.lexicon, separators=(",", ":")) + "\n"
        )
        for name, model in models.items():
            write(
                model,
                (binding.WEIGHTS if name in ("narrows", "binds") else dialogue.WEIGHTS) / f"{name}.json",
            )


if __name__ == "__main__":
    main()
