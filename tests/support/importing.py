"""Importing files that a test has written."""

import io
import json
from functools import partial

from agents.intake import import_sessions
from agents.readers.importer import read_streams
from agents.readers.native import read_session
from tests.agents.readers.cases import as_bytes


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def imported(*files, agent=None, **options):
    streams = [(io.BytesIO(as_bytes(file)), f"file {number}") for number, file in enumerate(files)]
    tally = import_sessions(read_streams(streams, partial(read_session, agent=agent)), **options)
    assert not tally.problems
    return tally
