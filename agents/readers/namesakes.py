"""Different sessions of one import that have the same id."""

from datetime import datetime

from agents.fields import MAX_ID_LENGTH, RUNS_PREFIX
from agents.readers.native import fingerprint
from agents.transcript import Transcript


class Namesakes:
    """Tells apart the different sessions of one import that have the same id."""

    def __init__(self) -> None:
        self._firsts: dict[tuple[str, str, str], str] = {}
        self._starts: dict[tuple[str, str, str], datetime] = {}

    def by_content(self, session: Transcript, sent: object) -> Transcript:
        """Tell apart sessions whose id is a name. The first keeps it bare, so that a second changes no id."""
        digest = fingerprint(sent)[:12]
        if self._firsts.setdefault(_key(session), digest) == digest:
            # An experiment's run that is made again takes the place of the last attempt.
            return session if session.agent.startswith(RUNS_PREFIX) else session.within(digest)
        return session.model_copy(update={"id": f"{session.id[: MAX_ID_LENGTH - len(digest) - 1]}-{digest}"})

    def by_start(self, session: Transcript) -> Transcript:
        start = session.started_at
        if start is None or self._starts.setdefault(_key(session), start) == start:
            return session
        return session.within(start.timestamp())


def _key(session: Transcript) -> tuple[str, str, str]:
    return session.agent, session.id, session.reader_notes.scope
