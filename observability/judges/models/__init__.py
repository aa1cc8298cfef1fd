from observability.judges.models.calls import Batch, Call, Turn
from observability.judges.models.judges import BUILT_IN, Judge, Watch, WatchedAgent
from observability.judges.models.results import Judgement, Opinion, Trial, Verdict

__all__ = [
    "BUILT_IN",
    "Batch",
    "Call",
    "Judge",
    "Judgement",
    "Opinion",
    "Trial",
    "Turn",
    "Verdict",
    "Watch",
    "WatchedAgent",
]
