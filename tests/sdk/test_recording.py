"""What a session holds, and that nothing an agent passes comes back as an exception."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from onmission import Briefing, Onmission

from tests.support.processes import PATIENCE_SECONDS


@pytest.fixture
def sent(server, tracer):
    def sent():
        assert tracer.flush(PATIENCE_SECONDS)
        [session] = server.sessions
        return session

    return sent


@pytest.mark.parametrize(
    "mistake",
    [
        lambda session: session.confidence(85),
        lambda session: session.confidence(float("nan")),
        lambda session: session.message("Hello"),
        lambda session: session.message({"role": "narrator", "content": "Hello"}),
        lambda session: session.messages(None),
        lambda session: session.messages([{"type": "text", "text": "A reply's content, without the reply"}]),
        lambda session: session.memory("forget"),
        lambda session: session.memory("write", "x", source="web"),
        lambda session: session.usage(input_tokens=5, output_tokens=-1),
        lambda session: session.usage(720),
        lambda session: session.outcome(),
        lambda session: session.ending("resolved"),
        lambda session: session.score("csat", "good"),
        lambda session: session.score("csat", float("nan")),
        lambda session: session.score("csat", 1e99),
        lambda session: session.score(" ", 4),
        lambda session: session.score("x" * 101, 4),
    ],
)
def test_a_bad_entry_is_logged_and_costs_only_itself(tracer, sent, caplog, mistake):
    with tracer.session() as session:
        mistake(session)
        session.outcome("Refunded")
    assert sent()["summary"] == {"outcomes": ["Refunded"], "escalations": 0}
    assert (sent()["messages"], sent().get("memory"), sent().get("usage")) == ([], None, None)
    assert not sent().keys() & {"ending", "scores"}
    assert "recorded nothing" in caplog.text


def test_tools_given_at_every_turn_are_sent_once(tracer, sent):
    refund = {"name": "refund", "annotations": {"destructiveHint": True}}
    with tracer.session() as session:
        session.tools([refund])
        session.tools(iter([refund, "look_up"]))
    assert sent()["tools"] == [refund, "look_up"]


def test_a_value_is_recorded_as_it_was_at_the_time(tracer, sent):
    message = {"role": "user", "content": [{"type": "text", "text": "Hello"}]}
    with tracer.session() as session:
        session.message(message)
        message["content"].clear()
    assert sent()["messages"][0]["content"] == [{"type": "text", "text": "Hello"}]
    assert "summary" not in sent()


def test_usage_adds_up_across_providers_with_cached_tokens_counted_once(tracer, sent):
    with tracer.session() as session:
        session.usage({"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60}})
        session.usage({"input_tokens": 10, "cache_read_input_tokens": 30, "output_tokens": 7})
        session.usage(None)
    assert sent()["usage"] == {"input_tokens": 140, "cached_input_tokens": 90, "output_tokens": 7}


def test_threads_that_share_a_session_keep_each_call_beside_its_result(tracer, sent):
    with tracer.session() as session, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: session.tool_call("look_up", result=number), range(200)))
    calls, results = sent()["messages"][::2], sent()["messages"][1::2]
    assert [one["tool_calls"][0]["id"] for one in calls] == [one["tool_call_id"] for one in results]
    assert len(calls) == 200


def test_a_session_is_sent_once_however_often_it_is_ended(tracer, sent, caplog):
    with tracer.session() as session:
        session.end()
        assert sent()
        session.outcome("Too late")
    assert "summary" not in sent()
    assert "already ended" in caplog.text


def test_a_clean_exit_is_no_exception(tracer, sent):
    with pytest.raises(SystemExit), tracer.session():
        sys.exit(0)
    assert "metadata" not in sent()


def test_a_client_can_be_passed_to_another_process(tracer, report, sent):
    report("Refunded", using=pickle.loads(pickle.dumps(tracer)))
    assert sent()


@pytest.mark.parametrize(
    ("url", "token", "cause"),
    [
        (None, "om_secret", "ONMISSION_URL"),
        ("{url}", None, "ONMISSION_TOKEN"),
        ("om_secret", "{url}", "must look like"),
        ("{url}", "om_secret\nmore", "copy it again"),
    ],
)
def test_bad_settings_give_one_warning_and_the_agent_runs_on(server, report, caplog, url, token, cause):
    tracer = Onmission(*(one and one.format(url=server.url) for one in (url, token)))
    report("Refunded", using=tracer)
    assert (tracer.briefing(), tracer.answer(1, "No"), tracer.flush()) == (Briefing(stale=True), False, False)
    [warning] = caplog.messages
    assert cause in warning
    assert "om_secret" not in warning
    assert not server.tokens
