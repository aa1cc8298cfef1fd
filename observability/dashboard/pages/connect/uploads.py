"""Sessions from uploaded files."""

from collections.abc import Sequence

from django.core.files.uploadedfile import UploadedFile

from agents.readers.files import read_streams
from agents.readers.problems import Problem
from agents.readers.reading import Found, Reader


def read_uploads(uploads: Sequence["UploadedFile[bytes]"], read: Reader) -> Found:
    """An empty log is ordinary in a folder, but whoever chose one to upload expected something of it."""
    streams = []
    for upload in uploads:
        if upload.file and any(chunk.strip() for chunk in upload.chunks()):
            upload.seek(0)
            streams.append((upload.file, str(upload.name)))
        else:
            yield Problem("is empty", source=str(upload.name))
    yield from read_streams(streams, read)
