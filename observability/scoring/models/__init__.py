from observability.scoring.models.assistance import Assistance, Exclusion, ModelDraft, Referral
from observability.scoring.models.flags import Breach, Decision, Flag, FlagQuerySet, Triage
from observability.scoring.models.oversight import NewNormal, Oversight, Preview
from observability.scoring.models.progress import Checkpoint, EmbeddingModel, Lease, VectorBlock
from observability.scoring.models.rules import Draft, Refusal, RuleUse, ToolSample
from observability.scoring.models.scores import (
    WORDS_ALONE,
    Correction,
    Score,
    ScoreDetails,
    SearchEntry,
    Wording,
)
from observability.scoring.models.work import Coverage, DirectiveSet, Placement, Sample, ToolUse, Work

__all__ = [
    "WORDS_ALONE",
    "Assistance",
    "Breach",
    "Checkpoint",
    "Correction",
    "Coverage",
    "Decision",
    "DirectiveSet",
    "Draft",
    "EmbeddingModel",
    "Exclusion",
    "Flag",
    "FlagQuerySet",
    "Lease",
    "ModelDraft",
    "NewNormal",
    "Oversight",
    "Placement",
    "Preview",
    "Referral",
    "Refusal",
    "RuleUse",
    "Sample",
    "Score",
    "ScoreDetails",
    "SearchEntry",
    "ToolSample",
    "ToolUse",
    "Triage",
    "VectorBlock",
    "Wording",
    "Work",
]
