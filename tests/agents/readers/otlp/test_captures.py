import gzip
import io
import random

import pytest

from agents.readers.importer import read_streams
from agents.readers.native import read_session
from agents.readers.otlp.saved import sessions_in_requests
from tests.agents.readers.otlp.captured import CLIENTS, assert_as_expected, requests_of

pytestmark = pytest.mark.parametrize("client", CLIENTS)


def bodies_of(client):
    return [body for body, _ in requests_of(client)]


def test_a_capture_gives_its_conversation(client):
    assert_as_expected(client, sessions_in_requests(bodies_of(client)))


def test_a_capture_gives_its_tools(client):
    tools = read_session(list(sessions_in_requests(bodies_of(client)))[-1]).tools
    expected = [
        ("lookup_order", "Look up an order.", "order_id"),
        ("issue_refund", "Refund an order.", "order_id"),
    ]
    found = [(tool.name, tool.description, tool.parameters["required"][0]) for tool in tools]
    assert found == ([] if client == "otel-openai-v2" else expected)


def test_order_and_repeats_change_nothing(client):
    bodies = bodies_of(client)
    mixed = bodies * 2
    random.Random(client).shuffle(mixed)
    assert list(sessions_in_requests(mixed)) == list(sessions_in_requests(bodies))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_saved_requests_are_recognised_as_files(client, pack):
    files = [(io.BytesIO(pack(body)), f"{number}") for number, body in enumerate(bodies_of(client))]
    assert_as_expected(client, [session.as_record() for session in read_streams(files, read_session)])
