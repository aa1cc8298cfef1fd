"""Different sessions of one import that have only a name for an id, and the same one."""

from agents.fields import MAX_ID_LENGTH
from agents.readers.native import fingerprint
from agents.transcript import Transcript


class Namesakes:
    def __init__(self) -> None:
        self._firsts: dict[tuple[str, str], str] = {}

    def told_apart(self, session: Transcript, sent: object) -> Transcript:
        """The first keeps the bare name, so that adding another changes no earlier id."""
        digest = fingerprint(sent)[:12]
        if self._firsts.setdefault((session.agent, session.id), digest) == digest:
            return session
        return session.model_copy(update={"id": f"{session.id[: MAX_ID_LENGTH - len(digest) - 1]}-{digest}"})
