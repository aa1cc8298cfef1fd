"""Keeping earlier versions of sessions, and describing a change to the rows that cite their messages."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.models import Session, Version
from agents.storage import digest_of
from agents.transcript import Message, Transcript
from agents.updates import Places


@dataclass(frozen=True)
class Replacement:
    """How a session is about to change."""

    messages: Sequence[Message]
    places: Places
    """Each current message's index among the new messages."""
    version: Version | None = None
    """The version that keeps what is left out, if anything is."""
    is_revision: bool = False
    """Whether the change does more than append messages."""
    keeps_score: bool = False
    """Whether its start and message numbers are unchanged, so its score can stay until the next is ready."""

    @property
    def only_adds(self) -> bool:
        """Whether messages are only appended, so that a worker's pending result is still worth storing."""
        return self.keeps_score and not (self.version or self.is_revision or None in self.places)


def keep_version(
    session: Session, earlier: Transcript, places: Places, *, loses_account: bool = False
) -> Version | None:
    """Store the earlier transcript as a version, unless nothing of it would be lost."""
    left_out = [number for number, place in enumerate(places) if place is None]
    if not (left_out or loses_account):
        return None
    checked = session.state != Session.State.WAITING
    lost = [earlier.messages[number] for number in left_out]
    # A prompt with the time in it changes at every turn, and each time a whole copy would be kept.
    if not loses_account and all(message.role in ("system", "developer") for message in lost):
        earlier, checked = Transcript(agent=earlier.agent, id=earlier.id, messages=lost), True
    record = earlier.as_record() | {"agent": None}
    fields = {"record": record, "checked": checked, "left_out": left_out}
    version = session.versions.get_or_create(fingerprint=digest_of(record), defaults=fields)[0]
    if not version.is_excerpt:
        version.left_out = sorted({*version.left_out, *left_out})
    version.loses_account |= loses_account
    version.save(update_fields=["left_out", "loses_account"])
    return version
