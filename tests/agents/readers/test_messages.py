"""A conversation reads the same in every dialect, whether it comes in a session or in a span."""

import json

import pytest

from agents.calls import calls_in
from agents.readers.native import read_session
from tests.agents.readers.cases import only
from tests.agents.readers.dialects import ASKED, CONVERSATIONS, FAILURE, ORDER, REPLY, THOUGHT, USER
from tests.agents.readers.otlp.building import chat, session


def sent_whole(messages):
    return read_session({"agent": "desk", "messages": messages}).messages


def traced(messages):
    return read_session(session(chat(1, messages))).messages


@pytest.fixture(params=[sent_whole, traced])
def read(request):
    return request.param


@pytest.mark.parametrize("dialect", CONVERSATIONS)
def test_every_dialect_gives_its_words_reasoning_call_and_failure(read, dialect):
    messages = read(CONVERSATIONS[dialect])
    said = [(one.role, one.content) for one in messages if one.content and one.role != "tool"]
    assert said == [("user", ASKED), ("assistant", REPLY)]
    assert [one.reasoning for one in messages if one.reasoning] == [THOUGHT]
    [call] = calls_in(messages)
    assert (call.made.name, json.loads(call.made.arguments)) == ("refund", ORDER)
    assert call.result.is_error
    assert FAILURE in call.result.content


@pytest.mark.parametrize(
    ("parts", "name", "returned"),
    [
        (
            [{"type": "tool-result", "toolCallId": "c", "state": "output-available", "output": {"n": 1}}],
            "result",
            '{"n": 1}',
        ),
        (
            [
                {
                    "type": "tool-invocation",
                    "toolInvocation": {"toolCallId": "c", "toolName": "add", "state": "result", "result": 2},
                }
            ],
            "add",
            "2",
        ),
        (
            [
                {"executableCode": {"language": "PYTHON", "code": "print(2)"}},
                {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "2"}},
            ],
            "code_execution",
            "2",
        ),
        (
            [
                {"toolUse": {"toolUseId": "c", "name": "add", "input": {}}},
                {"toolResult": {"toolUseId": "c", "content": [{"json": {"n": 1}}, {"text": "Added"}]}},
            ],
            "add",
            '{"n": 1}\nAdded',
        ),
    ],
)
def test_a_result_in_the_same_message_answers_its_call(read, parts, name, returned):
    [call] = calls_in(read([USER, {"role": "assistant", "parts": parts}]))
    assert (call.made.name, call.result.content, call.failed) == (name, returned, False)


def test_a_call_that_waits_for_approval_has_no_result_and_a_denied_one_failed(read):
    parts = [
        {
            "type": "tool-wipe",
            "toolCallId": "a",
            "state": "output-denied",
            "approval": {"reason": "Not ours"},
        },
        {"type": "tool-wipe", "toolCallId": "b", "state": "approval-requested", "input": {"all": True}},
    ]
    denied, waiting = calls_in(read([USER, {"role": "assistant", "parts": parts}]))
    assert (denied.failed, denied.result.content, waiting.result) == (True, "Not ours", None)


def test_a_call_listed_twice_counts_once_beside_the_providers_own(read):
    blocks = [
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}},
        {"type": "tool_use", "id": "c", "name": "refund", "input": {}},
    ]
    reply = {"type": "ai", "content": blocks, "tool_calls": [{"id": "c", "name": "refund", "args": ORDER}]}
    made = [(call.made.name, json.loads(call.made.arguments)) for call in calls_in(read([USER, reply]))]
    assert made == [("web_search", {}), ("refund", ORDER)]


def test_pictures_become_placeholders_and_their_bytes_are_not_kept(read):
    parts = [
        {"text": "See"},
        {"inlineData": {"mimeType": "image/png", "data": "iVBOR"}},
        {"document": {"format": "pdf", "name": "bill", "source": {"bytes": "JVBER"}}},
    ]
    assert read([{"role": "user", "parts": parts}])[0].content == "See\n[image]\n[document]"


@pytest.mark.parametrize(
    "rows", [[{"text": "Late", "stars": 2}], [{"image": "a.png"}], [{"type": "function_call", "n": 1}]]
)
def test_a_tools_own_rows_stay_data(rows):
    [result] = sent_whole([{"role": "tool", "tool_call_id": "c", "content": rows}])
    assert json.loads(result.content) == rows


def test_a_saved_call_to_bedrock_or_gemini_keeps_its_system_prompt_and_its_reply():
    *asked, reply = CONVERSATIONS["bedrock"]
    bedrock = {"request": {"system": [{"text": "Be brief"}], "messages": asked}}
    bedrock["response"] = {"output": {"message": reply}}
    *asked, reply = CONVERSATIONS["gemini"]
    gemini = {"request": {"systemInstruction": {"parts": [{"text": "Be brief"}]}, "contents": asked}}
    gemini["response"] = {"candidates": [{"content": reply}]}

    for agent, saved in (("bedrock-converse", bedrock), ("gemini", gemini)):
        found = only(saved)
        assert found.agent == agent
        assert (found.messages[0].content, found.messages[-1].content) == ("Be brief", REPLY)
        assert len(calls_in(found.messages)) == 1
        assert only(saved["request"]).messages == found.messages[:-1]
