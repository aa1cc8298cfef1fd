"""A session that is dated in the future, and would stay its agent's latest until that day came."""

from datetime import UTC, datetime, timedelta

from agents.transcript import Transcript

# A clock that runs fast, or a local time with no offset, is ahead by less than this.
ORDINARY_SKEW = timedelta(days=1)

TIMES_AS_SENT = ("started_at_as_sent", "ended_at_as_sent")

_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


def is_ahead(sent: Transcript, now: datetime) -> bool:
    return any(time > now + ORDINARY_SKEW for time in (sent.started_at, sent.ended_at) if time)


def set_back(sent: Transcript, now: datetime, arrived_at: datetime) -> Transcript:
    """Move a future-dated session to its first plausible time, or else to its arrival.

    It would stay its agent's latest until that day came. The times as sent go to `metadata`.
    """
    latest, error = now + ORDINARY_SKEW, timedelta()
    if sent.started_at and sent.started_at > latest:
        times = (sent.ended_at, *(message.timestamp for message in sent.messages))
        error = sent.started_at - min((time for time in times if time and time <= latest), default=arrived_at)

    def moved(time: datetime | None) -> datetime | None:
        """Shift every time by the same amount, so that the session keeps its duration."""
        return max(time - error, _EARLIEST) if time and time > latest else time

    ended_at = moved(sent.ended_at)
    as_sent = sent.model_dump(mode="json", include={"started_at", "ended_at"}, exclude_none=True)
    changes = {
        "started_at": moved(sent.started_at),
        "ended_at": ended_at if ended_at and ended_at <= latest else None,
        "messages": [one.model_copy(update={"timestamp": moved(one.timestamp)}) for one in sent.messages],
        "memory": [
            one.model_copy(update={"at": moved(one.at), "created_at": moved(one.created_at)})
            for one in sent.memory
        ],
        "metadata": sent.metadata | {f"{key}_as_sent": time for key, time in as_sent.items()},
    }
    return sent.model_copy(update=changes)
