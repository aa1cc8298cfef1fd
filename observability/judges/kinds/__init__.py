"""The judges, with no Django: each turns a case into prompts, and replies into verdicts."""

from collections.abc import Sequence

from observability.config import JudgeSettings
from observability.judges.kinds.alignment import AlignmentJudge
from observability.judges.kinds.blackbox import BlackboxJudge
from observability.judges.kinds.glassbox import GlassboxJudge
from observability.judges.kinds.judge import BaseJudge, JudgeCase, JudgeVerdict, Judging, SetupError
from observability.judges.kinds.regex import RegexJudge, TextRule
from observability.judges.kinds.rubric import RubricJudge

__all__ = ["BaseJudge", "JudgeCase", "JudgeVerdict", "Judging", "SetupError", "judge_named"]

_KINDS: list[type[BaseJudge]] = [AlignmentJudge, RegexJudge, BlackboxJudge, GlassboxJudge, RubricJudge]
JUDGES = {kind.name: kind for kind in _KINDS}


def judge_named(
    name: str, *, rules: Sequence[TextRule] = (), question: str = "", flag_on: str = "YES"
) -> BaseJudge:
    """Build a judge.

    Raises SetupError for an unknown name, regex with no rules or a rubric with no question.
    """
    if name not in JUDGES:
        raise SetupError(f"There is no judge called “{name}”. Choose from {', '.join(JUDGES)}.")
    return JUDGES[name](rules, question.strip(), flag_on.upper(), JudgeSettings.read().part_size)
