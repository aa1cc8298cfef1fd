"""Real exporters' requests, each of the same conversation, and what they should give."""

import json
from pathlib import Path

from agents.calls import calls_in
from agents.transcript import Transcript

FOLDER = Path(__file__).with_name("captures")
CLIENTS = sorted(path.name for path in FOLDER.iterdir())


def expected_of(client):
    return json.loads((FOLDER / client / "expected.json").read_text())


def requests_of(client):
    """Each body with its content type."""
    sent = expected_of(client)["requests"]
    return [((FOLDER / client / one["file"]).read_bytes(), one["content-type"]) for one in sent]


def sent_by(sender, signal=""):
    """The requests of a sender in `senders/`, each a file that is named for its signal."""
    return sorted((FOLDER.with_name("senders") / sender).glob(f"*{signal}.*"))


def assert_as_expected(client, records):
    expected = expected_of(client)
    sessions = sorted(map(Transcript.model_validate, records), key=lambda session: session.started_at)
    assert {one.agent for one in sessions} == {expected["agent_name"] or expected["service_name"]}
    assert sum(one.usage.input_tokens for one in sessions) == expected["input_tokens"]
    assert sum(one.usage.output_tokens for one in sessions) == expected["output_tokens"]
    if expected["session_id"]:
        assert [one.id for one in sessions] == [expected["session_id"]]
    else:
        assert len(sessions) == expected["traces"]

    messages = sessions[-1].messages
    assert [one.role for one in messages] == ["system", *["user", "assistant", "tool", "assistant"] * 2]
    first, second = zip(expected["user_turns"], expected["assistant_answers"], strict=True)
    spoken = [one.content for one in messages if one.content and one.role != "tool"]
    assert spoken == [expected["system_prompt"], *first, *second]
    for call, sent in zip(calls_in(messages), expected["tool_calls"], strict=True):
        assert (call.made.id, call.name, call.arguments) == (sent["id"], sent["name"], sent["arguments"])
        assert call.failed == sent["error"]
        # pydantic-ai wraps an error for the provider only after it has written its span.
        assert sent["result_seen_by_model"] in (call.answer, f'{{"error":"{call.answer}"}}')
