import json

import httpx2

from agents.readers.native import read_session
from observability.cli.client import Sender
from observability.cli.watcher import Watcher


def test_a_session_on_which_the_server_failed_is_sent_later_and_holds_up_no_other(tmp_path):
    failing, stored = {"b"}, []

    def answer(request):
        ids = [one["id"] for one in json.loads(request.content)]
        if failing.intersection(ids):
            return httpx2.Response(500)
        stored.extend(ids)
        return httpx2.Response(202)

    records = [{"agent": "desk", "id": one, "summary": {"outcomes": ["Done"]}} for one in "abc"]
    (tmp_path / "log.json").write_text(json.dumps(records))
    client = httpx2.Client(transport=httpx2.MockTransport(answer))
    watch = Watcher([tmp_path], read_session, Sender(client, httpx2.URL("http://127.0.0.1/")).send)
    for _ in range(5):
        watch.poll()
    assert stored == ["a", "c"]
    failing.clear()
    for _ in range(20):
        watch.poll()
    assert stored == ["a", "c", "b"]


def test_a_proxy_that_refuses_a_long_session_is_named_as_the_cause(capsys):
    proxy = httpx2.MockTransport(lambda _: httpx2.Response(413, html="<h1>Request Entity Too Large</h1>"))
    long = read_session({"agent": "desk", "messages": [{"role": "user", "content": "a" * 2**21}]})
    Sender(httpx2.Client(transport=proxy), httpx2.URL("http://127.0.0.1/")).send([long])
    assert "2.0 MiB are too much for the web server or a proxy" in capsys.readouterr().err
