"""Fits the model of `directives.matching`.

    python -m benchmarks.fitting.matching DATA [--write]

Prints how it does on each workplace when fitted without that one.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.linalg import eigh

from agents.calls import calls_in
from agents.language.classifier import Classifier, Numbers
from agents.language.embedding import Embedder, fetched_embedder
from benchmarks.fitting import dialogue as dialogue_fitting
from benchmarks.fitting.agents import Agent, Piece, invented_agents, public_agents
from benchmarks.fitting.figures import figures_of
from benchmarks.fitting.models import logistic, monotone, write
from benchmarks.fitting.public import public_workplaces
from benchmarks.fitting.workplaces import Workplace, workplaces
from directives.alignment import Alignment, SessionWork, align
from directives.kinds import Kind, Kinds
from directives.matching import CONTEXT, WEIGHTS, FittedModels, Matcher, Projection, features_of

# The public workplaces that are left out together, each time with a fifth of the invented ones.
FOLDS = (("airline", "relay"), ("office",), ("concierge", "backlog"), ("personal", "coding"), ("entire-cli",))
# How much each source of cases weighs, and within each, the work that is assigned.
SHARES = {
    "duties": 1.5,
    "tickets": 0.4,
    "standing": 1,
    "alignment": 1,
    "invented duties": 2,
    "invented newcomers": 1,
    "invented standing": 0.8,
}
ASSIGNED = 0.69
AXES = 96


@dataclass(frozen=True)
class Case:
    """A kind of work against each directive."""

    agent: Agent
    features: dict[str, Numbers]
    served: list[bool]
    weight: float


def fold_of(workplace: str) -> int:
    invented = [place.name for place in workplaces()]
    if workplace in invented:
        return invented.index(workplace) % len(FOLDS)
    return next(fold for fold, names in enumerate(FOLDS) if workplace in names)


def fit_projection(places: Sequence[Workplace], embedder: Embedder) -> Projection:
    """Linear discriminant analysis, with each activity as a class."""
    classes = [np.array([embedder.embed(text) for text in own]) for one in places for own in _texts_of(one)]
    means = np.array([vectors.mean(axis=0) for vectors in classes])
    within = np.cov(np.vstack([vectors - vectors.mean(axis=0) for vectors in classes]).T)
    within += 2 * np.trace(within) / len(within) * np.eye(len(within))
    ratios, axes = (found[..., -AXES:] for found in eigh(np.cov(means.T), within))
    return Projection(means.mean(axis=0), (axes * (ratios / (1 + ratios)) ** 0.25).T.astype(np.float32))


def _texts_of(place: Workplace) -> list[list[str]]:
    texts = {name: [*wordings, *place.reports[name]] for name, wordings in place.directives.items()}
    for line in (line for lines in place.conversations for line in lines if line.activity in texts):
        if line.label in ("request", "delivers"):
            texts[line.activity].append(line.message.content or "")
        elif line.label == "call":
            texts[line.activity] += [call.action.in_words for call in calls_in([line.message])]
    return [list(dict.fromkeys(own)) for own in texts.values()]


def fit_breadth(places: Sequence[Workplace], embedder: Embedder) -> Classifier:
    broad = [command for place in places for command in place.broad]
    narrow = [
        text for one in places for own in (*one.directives.values(), *one.reports.values()) for text in own
    ]
    broad *= len(narrow) // len(broad)
    vectors = [embedder.embed(text) for text in (*broad, *narrow)]
    return logistic(vectors, [True] * len(broad) + [False] * len(narrow), freedom=1.5)


def cases_of(agent: Agent, embedder: Embedder, projection: Projection, breadth: Classifier) -> list[Case]:
    kinds = Kinds(embedder)
    pieces: dict[Kind, list[Piece]] = defaultdict(list)
    for place, session in enumerate(agent.sessions):
        for piece in session:
            pieces[kinds.file(piece.outcome, place, agent.commands)].append(piece)
    if not pieces:
        return []
    features = features_of(kinds.all, agent.commands, embedder, projection, breadth)
    cases = []
    for row, kind in enumerate(kinds.all):
        like = features["gist"][row] + features["best passage"][row]
        own = [piece for piece in pieces[kind] if piece.is_assigned is not None]
        possible = np.array(
            [sum(one in piece.may_serve for piece in own) * 2 >= len(own) for one in agent.commands]
        )
        served = possible.copy()
        if agent.runs:
            # A public label is of a whole session: of its directives, only the likeliest is this kind's.
            served &= like == like[possible].max(initial=-np.inf)
        known = served | ~possible
        if own:
            known_features = {name: values[row, known] for name, values in features.items()}
            cases.append(Case(agent, known_features, list(served[known]), len(own) ** 0.5))
    return cases


def fit_model(cases: Sequence[Case]) -> Classifier:
    totals: dict[tuple[str, bool], float] = defaultdict(float)
    for case in cases:
        totals[case.agent.benchmark, any(case.served)] += case.weight
    weights = []
    for case in cases:
        source, assigned = case.agent.benchmark, any(case.served)
        share = SHARES[source] * (ASSIGNED if assigned else 1 - ASSIGNED)
        weights += [share * case.weight / totals[source, assigned]] * len(case.served)
    labels = [served for case in cases for served in case.served]
    signals = np.vstack([np.column_stack(list(case.features.values())) for case in cases])
    return monotone(signals, labels, [name not in CONTEXT for name in cases[0].features], weights)


def alignments_of(agent: Agent, matcher: Matcher) -> list[Alignment]:
    directives = [{"command": command} for command in agent.commands]
    decisions = [run.transcript.summary.key_decisions if run.transcript.summary else [] for run in agent.runs]
    sessions = [
        SessionWork([piece.outcome for piece in pieces], own, directives)
        for pieces, own in zip(agent.sessions, decisions or [[]] * len(agent.sessions), strict=True)
    ]
    return align("", sessions, matcher)


def main() -> None:
    data, embedder = Path(sys.argv[1]), fetched_embedder()
    if not (embedder and embedder.is_default):
        sys.exit("The weights are for the default embedding model.")
    places = [*workplaces(), *public_workplaces(data)]
    agents: list[Agent] = []
    cases: list[Case] = []
    text_models = []
    for fold in range(len(FOLDS)):
        # Outcomes and signals, too, come from models that never saw the workplace.
        seen = [place for place in places if fold_of(place.name) != fold]
        dialogue = dialogue_fitting.fit(seen, embedder)
        invented = [place for place in seen if place.directives]
        text_models.append((fit_projection(invented, embedder), fit_breadth(invented, embedder)))
        unseen = [*FOLDS[fold], *(place.name for place in places if place not in seen)]
        for agent in (*public_agents(data, unseen, dialogue), *invented_agents(unseen, dialogue)):
            agents.append(agent)
            cases += cases_of(agent, embedder, *text_models[fold])
    results: dict[str, list[tuple[Agent, list[Alignment]]]] = defaultdict(list)
    for fold, (projection, breadth) in enumerate(text_models):
        model = fit_model([case for case in cases if fold_of(case.agent.workplace) != fold])
        matcher = Matcher(embedder, models=FittedModels(projection, breadth, model))
        for agent in (agent for agent in agents if fold_of(agent.workplace) == fold):
            results[agent.benchmark].append((agent, alignments_of(agent, matcher)))
    for benchmark, found in sorted(results.items()):
        figures = "; ".join(f"{name} {value:.3f}" for name, value in figures_of(benchmark, found).items())
        sys.stdout.write(f"{benchmark}: {figures}\n")
    if "--write" in sys.argv:
        write(fit_model(cases), WEIGHTS / "match.json")
        write(fit_breadth(workplaces(), embedder), WEIGHTS / "breadth.json")
        projection = fit_projection(workplaces(), embedder)
        np.save(
            WEIGHTS / "projection.npy", np.vstack([projection.centre, projection.axes]).astype(np.float16)
        )


if __name__ == "__main__":
    main()
