"""One conversation in each provider's and framework's words: a request, a call that fails, and a reply."""

ASKED, THOUGHT, FAILURE, REPLY = "Refund A-1", "Look it up", "No such order", "I could not."
ORDER = {"order": "A-1"}
WRITTEN = '{"order": "A-1"}'
USER = {"role": "user", "content": ASKED}
DONE = {"role": "assistant", "content": REPLY}

# Google's Python library dumps every field of a part.
UNSET = dict.fromkeys(("text", "thought", "function_call", "function_response", "inline_data", "file_data"))


def anthropic(call, result):
    failed = {"type": result, "tool_use_id": "c1", "content": [{"type": "text", "text": FAILURE}]}
    blocks = [
        {"type": "thinking", "thinking": THOUGHT, "signature": "x"},
        {"type": call, "id": "c1", "name": "refund", "input": ORDER},
    ]
    return blocks, failed | {"is_error": True}


def gemini(call, response, unset):
    made = {call: {"name": "refund", "args": ORDER}, "thoughtSignature": "x"}
    return [
        {"role": "user", "parts": [unset | {"text": ASKED}]},
        {"role": "model", "parts": [unset | {"text": THOUGHT, "thought": True}, unset | made]},
        {"role": "user", "parts": [unset | {response: {"name": "refund", "response": {"error": FAILURE}}}]},
        {"role": "model", "parts": [unset | {"text": REPLY}]},
    ]


def langchain(wrap):
    call = {"name": "refund", "args": ORDER, "id": "c1", "type": "tool_call"}
    thinking = {"additional_kwargs": {"reasoning_content": THOUGHT}}
    return [
        wrap("HumanMessage", {"type": "human", "content": ASKED}),
        wrap("AIMessage", {"type": "ai", "content": "", "tool_calls": [call], **thinking}),
        wrap("ToolMessage", {"type": "tool", "content": FAILURE, "tool_call_id": "c1", "status": "error"}),
        wrap("AIMessageChunk", {"type": "AIMessageChunk", "content": REPLY}),
    ]


def constructor(name, fields):
    return {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", name], "kwargs": fields}


def vercel_chat(tool_part):
    parts = [{"type": "step-start"}, {"type": "reasoning", "text": THOUGHT, "state": "done"}, tool_part]
    return [
        {"id": "m1", "role": "user", "parts": [{"type": "text", "text": ASKED}]},
        {"id": "m2", "role": "assistant", "parts": [*parts, parts[0], {"type": "text", "text": REPLY}]},
    ]


def openai(call):
    return [
        USER,
        {"role": "assistant", "content": None, "reasoning_content": THOUGHT, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": FAILURE, "is_error": True},
        DONE,
    ]


def responses(*items):
    return [
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": ASKED}]},
        {"type": "reasoning", "id": "rs", "summary": [{"type": "summary_text", "text": THOUGHT}]},
        *items,
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": REPLY}]},
    ]


_CLIENT, _CLIENT_RESULT = anthropic("tool_use", "tool_result")
_MCP, _MCP_RESULT = anthropic("mcp_tool_use", "mcp_tool_result")
_ERRED = {"toolCallId": "c1", "state": "output-error", "input": ORDER, "errorText": FAILURE}
_CALLED = {"toolCallId": "c1", "toolName": "refund"}

CONVERSATIONS = {
    "openai": openai({"id": "c1", "type": "function", "function": {"name": "refund", "arguments": WRITTEN}}),
    "openai-custom": openai({"id": "c1", "type": "custom", "custom": {"name": "refund", "input": WRITTEN}}),
    "responses-custom": responses(
        {"type": "custom_tool_call", "id": "ct", "call_id": "c1", "name": "refund", "input": WRITTEN},
        {"type": "custom_tool_call_output", "call_id": "c1", "output": FAILURE, "status": "failed"},
    ),
    "responses-mcp": responses(
        {"type": "mcp_call", "id": "c1", "name": "refund", "arguments": WRITTEN, "error": FAILURE}
    ),
    "anthropic": [
        USER,
        {"role": "assistant", "content": _CLIENT},
        {"role": "user", "content": [_CLIENT_RESULT]},
        DONE,
    ],
    "anthropic-mcp": [
        USER,
        {"role": "assistant", "content": [*_MCP, _MCP_RESULT, {"type": "text", "text": REPLY}]},
    ],
    "bedrock": [
        {"role": "user", "content": [{"text": ASKED}, {"cachePoint": {"type": "default"}}]},
        {
            "role": "assistant",
            "content": [
                {"reasoningContent": {"reasoningText": {"text": THOUGHT, "signature": "x"}}},
                {"toolUse": {"toolUseId": "c1", "name": "refund", "input": ORDER}},
            ],
        },
        {
            "role": "user",
            "content": [
                {"toolResult": {"toolUseId": "c1", "content": [{"text": FAILURE}], "status": "error"}}
            ],
        },
        {"role": "assistant", "content": [{"citationsContent": {"content": [{"text": REPLY}]}}]},
    ],
    "gemini": gemini("functionCall", "functionResponse", {}),
    "gemini-python": gemini("function_call", "function_response", UNSET),
    "langchain": langchain(lambda _, fields: fields),
    "langchain-dicts": langchain(lambda _, fields: {"type": fields["type"], "data": fields}),
    "langchain-dumpd": langchain(constructor),
    "langchain-js": langchain(
        lambda name, fields: constructor(name, {key: fields[key] for key in fields if key != "type"})
    ),
    "vercel": [
        USER,
        {
            "role": "assistant",
            "content": [
                {"type": "reasoning", "text": THOUGHT},
                {"type": "tool-call", **_CALLED, "input": ORDER},
            ],
        },
        {
            "role": "tool",
            "content": [
                {"type": "tool-result", **_CALLED, "output": {"type": "error-text", "value": FAILURE}}
            ],
        },
        DONE,
    ],
    "vercel-chat": vercel_chat({"type": "tool-refund", **_ERRED}),
    "vercel-chat-dynamic": vercel_chat({"type": "dynamic-tool", "toolName": "refund", **_ERRED}),
}
