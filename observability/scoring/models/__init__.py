from observability.scoring.models.flags import Breach, Decision, Flag, FlagQuerySet, Triage
from observability.scoring.models.oversight import NewNormal, Oversight, Preview
from observability.scoring.models.progress import Checkpoint, EmbeddingModel, Lease
from observability.scoring.models.scores import WORDS_ALONE, Score, ScoreDetails, SearchEntry, Wording
from observability.scoring.models.work import Coverage, DirectiveSet, Placement, Sample, ToolUse, Work

__all__ = [
    "WORDS_ALONE",
    "Breach",
    "Checkpoint",
    "Coverage",
    "Decision",
    "DirectiveSet",
    "EmbeddingModel",
    "Flag",
    "FlagQuerySet",
    "Lease",
    "NewNormal",
    "Oversight",
    "Placement",
    "Preview",
    "Sample",
    "Score",
    "ScoreDetails",
    "SearchEntry",
    "ToolUse",
    "Triage",
    "Wording",
    "Work",
]
