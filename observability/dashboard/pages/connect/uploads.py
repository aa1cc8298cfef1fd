"""Sessions and scores from uploaded files."""

from collections.abc import Sequence
from functools import cache
from typing import IO, cast

from django.core.files.uploadedfile import UploadedFile

from agents.models import Agent
from agents.readers.files import read_streams
from agents.readers.problems import Problem
from agents.readers.reading import Found, Reader
from agents.readers.tables.scores import read_scores
from agents.roster import find_agent
from agents.transcript import SentScore


def read_uploads(uploads: Sequence["UploadedFile[bytes]"], read: Reader) -> Found:
    """The sessions in uploaded files. An empty file is an error here, unlike one in a folder."""
    streams = []
    for upload in uploads:
        if upload.file and any(chunk.strip() for chunk in upload.chunks()):
            upload.seek(0)
            streams.append((upload.file, str(upload.name)))
        else:
            yield Problem("is empty", source=str(upload.name))
    yield from read_streams(streams, read)


def read_uploaded_scores(upload: "UploadedFile[bytes]", agent: Agent | None) -> list[SentScore]:
    """The scores in a CSV. Raises BadInputError, also for an unknown agent, or a typo would add one."""
    is_known = cache(lambda name: find_agent(name) is not None)
    stream = cast(IO[bytes], upload.file)
    return read_scores(stream, str(upload.name), agent=agent.name if agent else None, is_known=is_known)
