"""Report an agent's sessions to Onmission. Only the names listed here are public."""

from onmission._briefing import Briefing, Directive, Feedback, Question, Target
from onmission._client import Onmission
from onmission._guard import Permission
from onmission._session import Session

__all__ = ["Briefing", "Directive", "Feedback", "Onmission", "Permission", "Question", "Session", "Target"]
