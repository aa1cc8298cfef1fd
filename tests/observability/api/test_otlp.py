import gzip
import random
import zlib

import pytest
from django.db import OperationalError
from google.rpc.status_pb2 import Status

from agents.spans.models import Bundle
from observability.api import otlp
from tests.agents.readers.otlp.building import chat, request, user
from tests.agents.readers.otlp.captured import CLIENTS, assert_as_expected, requests_of
from tests.agents.spans.sending import settle, stored

JSON, PROTOBUF = "application/json", "application/x-protobuf"
ONE_SPAN = request(chat(1, [user("Hi")], name="someone-else", tokens=40))


def post(api, body, content_type=JSON, encoding=""):
    headers = {"Content-Encoding": encoding, "Content-Type": content_type}
    return api.client.generic("POST", "/v1/traces", body, content_type, headers=headers)


@pytest.mark.parametrize("client_name", CLIENTS)
@pytest.mark.parametrize("scored_in_between", [False, True])
def test_a_capture_gives_its_session_shuffled_doubled_and_gzipped(api, client_name, scored_in_between):
    sent = [(body, kind, "") for body, kind in requests_of(client_name)]
    sent += [(gzip.compress(body), kind, "gzip") for body, kind, _ in sent]
    random.Random(client_name).shuffle(sent)
    for body, kind, encoding in sent:
        response = post(api, body, kind, encoding)
        assert (response.status_code, response["Content-Type"]) == (200, kind)
        assert response.content == (b"{}" if kind == JSON else b"")
        if scored_in_between:
            settle()
    settle()
    assert_as_expected(client_name, stored())
    assert api.get("/status").json() == {"sessions": len(stored()), "pending": 0, "failed": 0}


def test_an_agents_token_makes_every_session_its_own(agent_api):
    assert post(agent_api, zlib.compress(ONE_SPAN), f"{JSON}; charset=utf-8", "deflate").status_code == 200
    settle()
    assert [one["agent"] for one in stored()] == ["support-desk"]


def test_spans_need_a_token(client, db):
    assert client.post("/v1/traces", ONE_SPAN, JSON).status_code == 401
    assert not Bundle.objects.exists()


@pytest.mark.parametrize(("body", "kind"), [(b"", PROTOBUF), (b"{}", JSON)])
def test_an_empty_request_succeeds(api, body, kind):
    assert post(api, body, kind).status_code == 200


def test_a_bad_span_is_counted_and_the_rest_are_kept(api):
    answer = post(api, request(chat(1, [user("Hi")]), chat(2) | {"traceId": "abc"})).json()["partialSuccess"]
    assert (answer["rejectedSpans"], "traceId" in answer["errorMessage"]) == ("1", True)
    assert Bundle.objects.count() == 1


def test_text_that_a_database_would_refuse_is_stored(api):
    sent = chat(1, [user("row7\x00row8 \ud83e")], name="a\x00b", session="s\ud83e" * 400)
    assert post(api, request(sent)).status_code == 200
    settle()
    assert stored()[0]["messages"][0]["content"] == "row7␀row8 \ufffd"


@pytest.mark.parametrize(
    ("body", "kind", "encoding", "status", "cause"),
    [
        (b"{", JSON, "", 400, "not valid JSON"),
        (b'{"resourceSpans": 3}', JSON, "", 400, "resourceSpans: must be a list"),
        (b"\n\xff", PROTOBUF, "", 400, "protobuf"),
        (gzip.compress(ONE_SPAN, mtime=0)[:-9], JSON, "gzip", 400, "cut short"),
        (gzip.compress(bytes(2**20), mtime=0) * 65, PROTOBUF, "gzip", 413, "64 MiB"),
        (gzip.compress(b"\n\0" * 2**20, mtime=0) * 8, PROTOBUF, "gzip", 413, "too many values"),
        (gzip.compress(b"[]," * 2**20, mtime=0) * 8, JSON, "gzip", 413, "too many values"),
        (ONE_SPAN, "text/plain", "", 415, "Content-Type"),
        (ONE_SPAN, JSON, "br", 415, "Content-Encoding"),
    ],
    ids=range(9),
)
def test_a_refusal_names_its_cause_in_the_requests_own_encoding(api, body, kind, encoding, status, cause):
    response = post(api, body, kind, encoding)
    message = Status.FromString(response.content).message if kind == PROTOBUF else response.json()["message"]
    assert (response.status_code, cause in message) == (status, True)
    assert not Bundle.objects.exists()


def test_a_passing_fault_asks_for_a_retry(api, monkeypatch):
    def locked(*_):
        raise OperationalError("database is locked")

    monkeypatch.setattr(otlp, "receive_steps", locked)
    response = post(api, ONE_SPAN)
    assert (response.status_code, response["Retry-After"]) == (503, "2")
