import json

import pytest

from agents.transcript import Transcript
from observability.analysis.drift import signals_of


def session(**parts):
    return Transcript.model_validate({"agent": "bookshop", "id": "1", **parts})


def calling(arguments, name="find_shelf"):
    return {"role": "assistant", "tool_calls": [{"id": "c1", "name": name, "arguments": arguments}]}


def test_arguments_sent_as_an_object_or_as_text_look_alike():
    as_object = signals_of(session(messages=[calling({"shelf": {"n": 4}})]))
    assert as_object == signals_of(session(messages=[calling('{"shelf":{"n":4}}')]))


def test_a_call_with_broken_arguments_still_counts():
    assert signals_of(session(messages=[calling('{"shelf":')]))["tools"] == ["find_shelf"]


def test_a_summary_alone_says_nothing_about_tools_or_steps():
    signals = signals_of(session(summary={"key_decisions": ["a", "b"], "confidence": 0.8, "escalations": 2}))
    assert signals["tools"] is None
    assert signals["measures"] == {"confidence": 0.8, "decisions": 2, "escalations": 1}


def test_a_transcript_gives_steps_errors_repeats_tokens_and_time():
    failure = {"role": "tool", "tool_call_id": "c1", "content": "No such shelf", "is_error": True}
    signals = signals_of(
        session(
            messages=[calling({}), failure, calling({}), {"role": "assistant", "content": "Sorry"}],
            usage={"input_tokens": 70, "output_tokens": 30},
            started_at="2026-03-05T14:02:00Z",
            ended_at="2026-03-05T14:02:41Z",
        )
    )
    expected = {"steps": 2, "errors": 1, "repeats": 1, "tokens": 100, "duration": 41, "reply_length": 5}
    assert signals["measures"] == expected


def test_what_the_user_says_is_no_habit_of_the_agent():
    reply = {"role": "assistant", "content": "Done."}
    first, second = (session(messages=[{"role": "user", "content": said}, reply]) for said in ("Hi", "Go on"))
    assert signals_of(first) == signals_of(second)


@pytest.mark.parametrize("reply", ["", " ", "退款已经完成。", "word " * 50_000], ids=len)
def test_signals_are_small_plain_json_however_long_the_session(reply):
    messages = [calling({"n": number}, f"tool_{number}") for number in range(500)]
    signals = signals_of(session(messages=[*messages, {"role": "assistant", "content": reply}]))
    stored = json.dumps(signals, allow_nan=False)
    assert json.loads(stored) == signals
    assert len(stored) < 1200
