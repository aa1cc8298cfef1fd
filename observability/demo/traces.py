"""A demo session as the OpenTelemetry export that an instrumented agent would send for it."""

import hashlib
import json
from datetime import datetime
from typing import Any

Record = dict[str, Any]


def as_otlp_request(session: Record) -> bytes:
    """A session as an OTLP export of one GenAI span, whose prompt holds the whole conversation."""
    *history, reply = map(_message, session["messages"])
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.agent.name": session["agent"],
        "gen_ai.conversation.id": session["id"],
        "gen_ai.request.model": session["model"],
        "gen_ai.input.messages": json.dumps(history),
        "gen_ai.output.messages": json.dumps([reply]),
        "gen_ai.usage.input_tokens": session["usage"]["input_tokens"],
        "gen_ai.usage.output_tokens": session["usage"]["output_tokens"],
    }
    ids = hashlib.sha256(f"{session['agent']}/{session['id']}".encode()).hexdigest()
    span = {
        "traceId": ids[:32],
        "spanId": ids[32:48],
        "name": "chat",
        "startTimeUnixNano": _nanoseconds(session["started_at"]),
        "endTimeUnixNano": _nanoseconds(session["ended_at"]),
        "attributes": [
            {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": value}}
            for key, value in attributes.items()
        ],
    }
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}).encode()


def _message(message: Record) -> Record:
    if message["role"] == "tool":
        parts = [
            {"type": "tool_call_response", "id": message["tool_call_id"], "response": message["content"]}
        ]
    else:
        parts = [{"type": "text", "content": message["content"]}] if message.get("content") else []
        parts += [
            {"type": "tool_call", "id": call["id"], **call["function"]}
            for call in message.get("tool_calls", [])
        ]
    return {"role": message["role"], "parts": parts}


def _nanoseconds(moment: str) -> str:
    return str(int(datetime.fromisoformat(moment).timestamp()) * 10**9)
