import gzip
import random

import pytest

from agents.readers.otlp import is_otlp_request, sessions_in_requests
from tests.agents.readers.otlp.captured import CLIENTS, assert_as_expected, requests_of

pytestmark = pytest.mark.parametrize("client", CLIENTS)


def bodies_of(client):
    return [body for body, _ in requests_of(client)]


def test_a_capture_gives_its_conversation(client):
    assert_as_expected(client, sessions_in_requests(bodies_of(client)))


def test_order_repeats_and_gzip_change_nothing(client):
    bodies = bodies_of(client)
    mixed = bodies + [gzip.compress(body) for body in bodies]
    random.Random(client).shuffle(mixed)
    assert list(sessions_in_requests(mixed)) == list(sessions_in_requests(bodies))


def test_a_saved_request_is_recognised(client):
    assert all(is_otlp_request(body) and is_otlp_request(gzip.compress(body)) for body in bodies_of(client))
