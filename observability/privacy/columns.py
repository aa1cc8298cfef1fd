"""Every column that can hold a session's words. A test fails for a text column that is in no list."""

from typing import NamedTuple

from django.db.models import Model

from agents.models import Agent, CustomScore, Details, EarlyScore, Message, Session, Tool, Version
from agents.spans.models import Packet
from directives.models import Ruling, WorkKind
from observability.accounts.models import Activity
from observability.alerts.models import Alert
from observability.assistance.models import Exchange, Policy
from observability.audits.models import Audit, RootCause
from observability.experiments.models import Run
from observability.interrogations.models import Memory, ReplayQuestion
from observability.judges.models import Call, Judgement, Opinion, Trial, Verdict
from observability.results.models import Comparison
from observability.reviews.models import Evidence, FollowUp, Question, Review
from observability.scoring.models import (
    Checkpoint,
    Flag,
    Preview,
    Referral,
    Refusal,
    Sample,
    ScoreDetails,
    SearchEntry,
    ToolSample,
    Triage,
    VectorBlock,
    Wording,
    Work,
)


class Columns(NamedTuple):
    """Some text columns of one model."""

    model: type[Model]
    names: tuple[str, ...]
    owner: str = ""
    """The lookup from a row to its session or agent."""
    only: dict[str, str] | None = None
    """A filter, where only some rows can quote a session."""


# The session itself, and what is packed from it. These are written anew from a record, and never edited.
ORIGINALS = (
    Columns(Session, ("external_id", "sent_id", "title", "model", "release")),
    Columns(Details, ("record",)),
    Columns(Message, ("content", "rest")),
    Columns(Version, ("record",)),
    Columns(Packet, ("steps",)),
    Columns(SearchEntry, ("words",)),
    Columns(VectorBlock, ("vectors",)),
    Columns(Checkpoint, ("history",)),
)

# Rows of one session, which go or are emptied with it.
OF_SESSION = (
    Columns(Session, ("error",), "pk"),
    Columns(Work, ("text", "brief", "matches"), "session"),
    Columns(CustomScore, ("comment",), "session"),
    Columns(Wording, ("text",), "session"),
    Columns(Flag, ("reason",), "session"),
    Columns(ToolSample, ("arguments",), "session"),
    Columns(ScoreDetails, ("alignment", "trace", "drift"), "score__session"),
    Columns(Referral, ("doubts", "opinion"), "session"),
    Columns(Judgement, ("error",), "session"),
    Columns(Verdict, ("record",), "judgement__session"),
    Columns(Call, ("prompt", "reply", "error"), "judgements__session"),
    Columns(Opinion, ("case", "title"), "session"),
    Columns(Run, ("error", "output", "reasons"), "session"),
    Columns(Memory, ("steps", "files", "since"), "interrogation__session"),
    Columns(ReplayQuestion, ("text", "error", "answer"), "interrogation__session"),
    Columns(Alert, ("reason",), "flag__session"),
)

# Rows that outlive a session, and from which `copies.forget_copies` takes what they quote of it.
OF_AGENT = (
    Columns(Agent, ("purpose",), "pk"),
    Columns(Tool, ("description",), "agent"),
    Columns(EarlyScore, ("session_key", "comment"), "agent"),
    Columns(Comparison, ("changes",), "agent"),
    Columns(Refusal, ("call",), "directive__agent"),
    Columns(Exchange, ("reply",), "agent"),
    Columns(Policy, ("text", "proposals"), "agent"),
    Columns(WorkKind, ("title",), "agent"),
    Columns(Sample, ("title",), "kind__agent"),
    Columns(Ruling, ("title",), "agent"),
    # For flags on work that was to stop, the subject is a ruling's title.
    Columns(Flag, ("subject",), "session__agent", {"kind": "stopped_work"}),
    Columns(Triage, ("subject",), "agent", {"kind": "stopped_work"}),
    Columns(Review, ("findings", "minutes"), "agent"),
    Columns(Evidence, ("about",), "review__agent"),
    Columns(Question, ("key", "text", "answer"), "review__agent"),
    Columns(FollowUp, ("text",), "agent"),
    Columns(Audit, ("title", "report", "symptoms"), "agent"),
    Columns(RootCause, ("symptom",), "audit__agent"),
    Columns(Activity, ("what",), "agent"),
)

# Rows that outlive a session, and may quote any agent's sessions.
OF_ANY = (Columns(Trial, ("result",)), Columns(Preview, ("result",)))
