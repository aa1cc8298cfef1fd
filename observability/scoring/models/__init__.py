from observability.scoring.models.flags import Breach, Decision, EarlierText, Flag, FlagQuerySet, Triage
from observability.scoring.models.oversight import NewNormal, Oversight, Preview
from observability.scoring.models.progress import Checkpoint, Lease
from observability.scoring.models.scores import (
    WORDS_ALONE,
    Coverage,
    Score,
    ScoreDetails,
    SearchEntry,
    Work,
    WorkKind,
)

__all__ = [
    "WORDS_ALONE",
    "Breach",
    "Checkpoint",
    "Coverage",
    "Decision",
    "EarlierText",
    "Flag",
    "FlagQuerySet",
    "Lease",
    "NewNormal",
    "Oversight",
    "Preview",
    "Score",
    "ScoreDetails",
    "SearchEntry",
    "Triage",
    "Work",
    "WorkKind",
]
