"""Spans for tests, as OTLP JSON in the GenAI conventions unless given other attributes."""

import json

from agents.readers.otlp.saved import sessions_in_requests

MARCH = 1_772_442_000 * 10**9


def value(sent):
    if isinstance(sent, list | dict):
        sent = json.dumps(sent)
    kind = {bool: "boolValue", int: "intValue", float: "doubleValue", str: "stringValue"}[type(sent)]
    return {kind: sent}


def pairs(attributes):
    return [{"key": key, "value": value(sent)} for key, sent in attributes.items() if sent is not None]


def span(number, attributes, *, trace=1, parent=0, at=None, until=None, events=(), error=None, name="span"):
    """It starts `number` seconds into March, unless `at` says otherwise."""
    at = number if at is None else at
    return {
        "traceId": f"{trace:032x}",
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": name,
        "startTimeUnixNano": str(MARCH + at * 10**9),
        "endTimeUnixNano": str(MARCH + (until or at) * 10**9 + 10**8),
        "attributes": pairs(attributes),
        "events": [{"name": event, "attributes": pairs(body)} for event, body in events],
        "status": {"code": 2, "message": error} if error else {},
    }


def _named(operation, session, name, tokens):
    return {
        "gen_ai.operation.name": operation,
        "gen_ai.conversation.id": session,
        "gen_ai.agent.name": name,
        "gen_ai.usage.input_tokens": tokens,
    }


def chat(number, prompt=(), answer=None, *, session=None, name=None, tokens=None, **options):
    content = {"gen_ai.input.messages": list(prompt), "gen_ai.output.messages": answer and [answer]}
    return span(number, _named("chat", session, name, tokens) | content, **options)


def agent(number, name=None, *, session=None, tokens=None, **options):
    return span(number, _named("invoke_agent", session, name, tokens), **{"at": 0} | options)


def tool(number, name, call_id=None, returned=None, arguments=None, **options):
    sent = {"name": name, "call.id": call_id, "call.result": returned, "call.arguments": arguments}
    attributes = {f"gen_ai.tool.{key}": item for key, item in sent.items()}
    return span(number, {"gen_ai.operation.name": "execute_tool"} | attributes, **options)


def says(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def user(text):
    return says("user", text)


def reply(text):
    return says("assistant", text)


def calls(*made):
    """Each an id, a name and arguments."""
    parts = [{"type": "tool_call", "id": id_, "name": name, "arguments": given} for id_, name, given in made]
    return {"role": "assistant", "parts": parts}


def result(call_id, text):
    return {"role": "tool", "parts": [{"type": "tool_call_response", "id": call_id, "response": text}]}


def request(*spans, service="shop", scope="tests"):
    source = {
        "resource": {"attributes": pairs({"service.name": service})},
        "scopeSpans": [{"scope": {"name": scope}, "spans": list(spans)}],
    }
    return json.dumps({"resourceSpans": [source]}).encode()


def event(name, at, attributes=None, body=None, *, within=0, trace=1):
    """A log record, `at` seconds into March, written within the span of that number."""
    return {
        "timeUnixNano": str(MARCH + int(at * 10**9)),
        "eventName": name,
        "attributes": pairs(attributes or {}),
        "body": value(body) if body else None,
    } | ({"traceId": f"{trace:032x}", "spanId": f"{within:016x}"} if within else {})


def logs(*records, service="shop", scope="tests"):
    source = {
        "resource": {"attributes": pairs({"service.name": service})},
        "scopeLogs": [{"scope": {"name": scope}, "logRecords": list(records)}],
    }
    return json.dumps({"resourceLogs": [source]}).encode()


def sessions(*spans):
    return list(sessions_in_requests([request(*spans)]))


def session(*spans):
    [only] = sessions(*spans)
    return only


def script(record):
    """Its messages in short: `role: text`, or the names of the tools called."""
    lines = []
    for message in record["messages"]:
        called = [call.get("function", call)["name"] + "()" for call in message.get("tool_calls", [])]
        said = " ".join(filter(None, [message["content"], *called]))
        lines.append(f"{message['role']}{'!' if message.get('is_error') else ''}: {said}")
    return lines
