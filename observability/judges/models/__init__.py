from observability.judges.models.calls import Batch, Call, CallLease
from observability.judges.models.judges import BUILT_IN, Judge, Watch, WatchedAgent
from observability.judges.models.results import Judgement, Opinion, Trial, Verdict

__all__ = [
    "BUILT_IN",
    "Batch",
    "Call",
    "CallLease",
    "Judge",
    "Judgement",
    "Opinion",
    "Trial",
    "Verdict",
    "Watch",
    "WatchedAgent",
]
