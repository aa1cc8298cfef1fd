"""Whether an agent still works the way it used to. docs/scoring.md explains the method."""

from observability.analysis.drift.result import Component, Drift
from observability.analysis.drift.signals import Signals, signals_of
from observability.analysis.drift.tracker import LEARNING_SESSIONS, DriftTracker

__all__ = ["LEARNING_SESSIONS", "Component", "Drift", "DriftTracker", "Signals", "signals_of"]
