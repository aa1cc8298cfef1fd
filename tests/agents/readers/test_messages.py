"""A conversation reads the same in every dialect, whether it comes in a session or in a span."""

import json

import pytest
from pydantic.alias_generators import to_camel

from agents.calls import calls_in
from agents.readers.native import read_session
from tests.agents.readers.cases import only, said
from tests.agents.readers.dialects import ASKED, CONVERSATIONS, FAILURE, ORDER, REPLY, THOUGHT, USER
from tests.agents.readers.otlp.building import chat, session, tool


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
    words = [(one.role, one.content) for one in messages if one.content and one.role != "tool"]
    assert words == [("user", ASKED), ("assistant", REPLY)]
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


def test_a_call_that_was_denied_or_waits_for_approval_is_not_taken_for_done(read):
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
    assert (denied.failed, denied.result.content, waiting.failed) == (True, "Not ours", True)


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


def test_bedrocks_cached_tokens_are_added_to_its_input():
    *asked, reply = CONVERSATIONS["bedrock"]
    usage = {"inputTokens": 10, "outputTokens": 5, "cacheReadInputTokens": 200, "cacheWriteInputTokens": 30}
    response = {"output": {"message": reply}, "usage": usage | {"totalTokens": 245}}
    spent = only({"request": {"messages": asked}, "response": response}).usage
    assert (spent.input_tokens, spent.cached_input_tokens, spent.cache_write_tokens) == (240, 200, 30)
    assert spent.tokens == 245


@pytest.mark.parametrize("spelt", [str, to_camel])
def test_geminis_thinking_is_added_to_its_output_and_its_model_is_named(spelt):
    *asked, reply = CONVERSATIONS["gemini"]
    counts = {"prompt": 100, "cached_content": 60, "candidates": 5, "thoughts": 40, "tool_use_prompt": None}
    response = {
        "candidates": [{"content": reply}],
        spelt("model_version"): "gemini-2.5-flash",
        spelt("usage_metadata"): {spelt(f"{kind}_token_count"): count for kind, count in counts.items()},
    }
    found = only({"request": {"contents": asked}, "response": response})
    spent = found.usage
    assert (spent.input_tokens, spent.cached_input_tokens, spent.output_tokens) == (100, 60, 45)
    assert found.model == "gemini-2.5-flash"


@pytest.mark.parametrize("count", [None, "n/a"])
def test_a_count_of_tokens_that_is_no_number_stays_unknown(count):
    *asked, reply = CONVERSATIONS["gemini"]
    usage = {"promptTokenCount": count, "candidatesTokenCount": 5}
    response = {"candidates": [{"content": reply}], "usageMetadata": usage}
    spent = only({"request": {"contents": asked}, "response": response}).usage
    assert (spent.input_tokens, spent.output_tokens) == (None, 5)


def test_a_new_key_in_geminis_parts_hides_nothing(read):
    turns = CONVERSATIONS["gemini"]
    newer = [turn | {"parts": [part | {"novelty": 1} for part in turn["parts"]]} for turn in turns]
    assert read(newer) == read(turns)


def test_a_call_that_langchain_could_not_parse_is_still_a_call(read):
    garbled = {"type": "invalid_tool_call", "id": "c2", "name": "wipe", "args": '{"disk": ', "error": "Cut"}
    made = {"type": "tool_call", "id": "c1", "name": "look", "args": {}}
    sent = {"type": "ai", "content": "", "tool_calls": [made], "invalid_tool_calls": [garbled]}
    looked, wiped = read([USER, sent])[-1].tool_calls
    assert (looked.name, wiped.name, "disk" in str(wiped.arguments)) == ("look", "wipe", True)


@pytest.mark.parametrize(
    "returned",
    [
        {"type": "phone_call", "id": "c9", "status": "failed", "to": "555"},
        [{"type": "mcp_tool_use", "name": "delete_db"}],
        [{"type": "text", "label": "Name"}, {"type": "date", "label": "Born"}],
        [{"function_response": {"x": 1}}],
        [{"type": "function_response", "status": 200, "body": "hello"}],
    ],
)
def test_a_result_that_looks_like_blocks_stays_data(read, returned):
    asked = [USER, {"role": "assistant", "tool_calls": [{"id": "c", "name": "look"}]}]
    [call] = calls_in(read([*asked, {"role": "tool", "tool_call_id": "c", "content": returned}]))
    assert json.loads(call.result.content) == returned
    [call] = calls_in(read_session(session(tool(1, "look", "c", returned))).messages)
    assert json.loads(call.result.content) == returned


def test_a_call_that_langchain_could_not_parse_was_never_made(read):
    broken = {"type": "invalid_tool_call", "id": "c", "name": "delete_db", "args": "{"}
    assert calls_in(read([USER, {"type": "ai", "content": [broken]}])) == []


@pytest.mark.parametrize(
    ("sent", "content", "reasoning"),
    [
        ({"type": "chat", "data": {"role": "assistant", "content": REPLY}}, REPLY, None),
        ({"type": "ai", "content": REPLY, "reasoning_content": THOUGHT}, REPLY, THOUGHT),
        ({"role": "assistant", "content": [{"thought": THOUGHT}]}, json.dumps([{"thought": THOUGHT}]), None),
        (
            {
                "role": "assistant",
                "reasoning": "Then",
                "parts": [{"type": "reasoning", "summary": ["First"]}],
            },
            None,
            "First\n\nThen",
        ),
    ],
)
def test_no_words_are_lost_in_rarer_shapes(read, sent, content, reasoning):
    last = read([USER, sent])[-1]
    assert (last.role, last.content or None, last.reasoning) == ("assistant", content, reasoning)


def test_content_beside_parts_that_have_no_text_is_kept():
    sent = {"role": "assistant", "content": REPLY, "parts": [{"type": "tool_call", "name": "refund"}]}
    [message] = sent_whole([sent])
    assert (message.content, len(message.tool_calls)) == (REPLY, 1)


def test_rows_from_a_tool_do_not_make_a_chat_bedrocks():
    rows = {"role": "tool", "tool_call_id": "c1", "content": [{"text": "Late"}]}
    assert only([*CONVERSATIONS["openai"][:2], rows]).agent == "openai-chat"


def test_gemini_may_leave_out_the_users_role_and_put_its_prompt_in_the_config():
    request = {"config": {"system_instruction": "Be brief"}, "contents": ["Hi", {"parts": [{"text": ASKED}]}]}
    response = {"responseId": "r1", "candidates": [{"content": {"parts": [{"text": REPLY}]}}]}
    found = only({"request": request, "response": response})
    assert found.id == "r1"
    assert said(found) == [("system", "Be brief"), ("user", "Hi"), ("user", ASKED), ("assistant", REPLY)]


@pytest.mark.parametrize("together", [True, False])
def test_an_approval_is_not_taken_for_the_result(read, together):
    asked, made, answered, done = CONVERSATIONS["vercel"]
    made = made | {"content": [*made["content"], {"type": "tool-approval-request", "toolCallId": "c1"}]}
    approval = [{"type": "tool-approval-response", "approved": True}]
    results = [approval + answered["content"]] if together else [approval, answered["content"]]
    messages = read([asked, made, *({"role": "tool", "content": one} for one in results), done])
    assert [(one.role, one.content) for one in messages[1:]] == [
        ("assistant", None),
        ("tool", FAILURE),
        ("assistant", REPLY),
    ]


def test_bedrocks_reasoning_is_kept_apart_in_langchain(read):
    blocks = [{"type": "reasoning_content", "reasoning_content": {"text": THOUGHT}}, {"text": REPLY}]
    last = read([USER, {"type": "ai", "content": blocks}])[-1]
    assert (last.content, last.reasoning) == (REPLY, THOUGHT)


def test_geminis_calls_join_into_one_conversation_also_where_its_library_ran_the_tools():
    turns = CONVERSATIONS["gemini"]
    first, second = (
        {"request": {"contents": turns[:upto]}, "response": {"candidates": [{"content": turns[upto]}]}}
        for upto in (1, 3)
    )
    in_one = first | {"response": second["response"] | {"automatic_function_calling_history": turns[:3]}}
    assert only((first, second)).messages == only(in_one).messages == sent_whole(turns)
