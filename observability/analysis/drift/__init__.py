"""Whether an agent still works the way it used to. docs/scoring.md gives the levels and the limits.

Its latest samples are compared with a baseline from its steady past, so no result depends on a later session.
A sample is one session or, from about 340 sessions a week, an hour's average. An alarm needs 3.7 standard
deviations of evidence, by maximum mean discrepancy or a likelihood ratio. Its level follows the size of the
change, in standard deviations of a single session: 0.4 for `alert`, 1.1 for `warning` and 2.2 for `critical`.
A change does not count if it is small against the same times in earlier weeks.
"""

from observability.analysis.drift.result import Component, Drift
from observability.analysis.drift.signals import Signals, signals_of
from observability.analysis.drift.tracker import LEARNING_SESSIONS, DriftTracker

__all__ = ["LEARNING_SESSIONS", "Component", "Drift", "DriftTracker", "Signals", "signals_of"]
