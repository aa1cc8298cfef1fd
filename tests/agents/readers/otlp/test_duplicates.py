"""One call is one step, however many spans and events tell of it."""

import io
import json

import pytest

from agents.readers.importer import read_streams
from agents.readers.native import read_session
from agents.readers.otlp.saved import sessions_in_requests
from tests.agents.readers.otlp.building import (
    agent,
    calls,
    chat,
    event,
    logs,
    reply,
    request,
    result,
    script,
    session,
    span,
    tool,
    user,
)

DETAILS = "gen_ai.client.inference.operation.details"
COUNTS = {"gen_ai.usage.input_tokens": 300, "gen_ai.usage.output_tokens": 20}
HI = ["user: Hi", "assistant: Hello"]


def genai(response_id=None, said="Hello"):
    content = {"gen_ai.input.messages": [user("Hi")], "gen_ai.output.messages": [reply(said)]}
    return {"gen_ai.operation.name": "chat", "gen_ai.response.id": response_id} | COUNTS | content


def openinference(response_id=None):
    return {
        "openinference.span.kind": "LLM",
        "llm.token_count.prompt": 300,
        "llm.token_count.completion": 20,
        "output.value": {
            "id": response_id,
            "choices": [{"message": {"role": "assistant", "content": "Hello"}}],
        },
    }


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (genai("r1"), genai("r1")),
        (genai("chatcmpl-1"), openinference("chatcmpl-1")),
        (genai(), openinference()),
    ],
)
def test_twin_spans_of_a_model_call_count_once(one, other):
    record = session(span(1, one, at=1), span(2, other, at=1))
    assert (script(record), record["usage"]["input_tokens"]) == (HI, 300)


@pytest.mark.parametrize(
    ("one", "other", "at"),
    [
        (genai(), genai(), 1),
        (genai("r1"), genai("r2"), 1),
        (genai("chatcmpl-1"), openinference("chatcmpl-2"), 1),
        (genai("same"), genai("same"), 2),
        (genai("same"), genai("same", "Good day"), 1),
    ],
)
def test_calls_that_are_only_alike_each_count(one, other, at):
    assert session(span(1, one, at=1), span(2, other, at=at))["usage"]["input_tokens"] == 600


def test_twin_spans_of_a_tool_call_are_one_call():
    record = session(tool(1, "refund", "k", arguments={"order": 1}), tool(2, "refund", "k", "Done", at=1))
    assert script(record) == ["assistant: refund()", "tool: Done"]


def test_a_span_cannot_hide_a_call_by_posing_as_its_twin():
    made = [tool(n, "shell", "k", arguments={"command": line}, at=1) for n, line in ((1, "ls"), (2, "rm x"))]
    assert script(session(*made)).count("assistant: shell()") == 2


ASKED = chat(1, [user("Refund it")], calls(("k", "refund", {})), session="s")
RAISED = [("exception", {"exception.type": "langgraph.errors.GraphInterrupt"})]
PAUSES = [
    tool(2, "refund", "k", error="GraphInterrupt((Interrupt(value='Approve?'),))"),
    tool(2, "refund", error="[{'value': 'Approve?'}]", events=RAISED),
    span(2, {"gen_ai.tool.name": "refund", "pydantic_ai.tool.deferral.name": "ApprovalRequired"}),
]


@pytest.mark.parametrize("pause", PAUSES)
def test_a_call_that_paused_for_approval_is_one_call_that_did_not_fail(pause):
    resumed = agent(8, session="s", trace=2, at=8), tool(9, "refund", "k", "Refunded", trace=2, parent=8)
    assert script(session(ASKED, pause, *resumed))[1:] == ["assistant: refund()", "tool: Refunded"]


@pytest.mark.parametrize("pause", PAUSES)
def test_a_paused_call_is_not_taken_for_done_until_it_has_an_answer(pause):
    assert script(session(ASKED, pause))[-1] == "tool!: Not run: it is waiting for approval."
    answered = chat(9, [user("Refund it"), calls(("k", "refund", {})), result("k", "No")], session="s")
    assert script(session(ASKED, pause, answered))[-1] == "tool: No"


def test_what_a_sub_agent_did_before_a_pause_stays():
    before = tool(3, "look", "m", "Seen", parent=2)
    record = session(ASKED, PAUSES[0], before, tool(9, "refund", "k", "Refunded"))
    assert script(record)[1:] == ["assistant: refund()", "assistant: look()", "tool: Seen", "tool: Refunded"]


@pytest.mark.parametrize(
    ("error", "role"), [("ParentCommand(goto='b')", "tool"), ("No GraphInterrupt", "tool!")]
)
def test_a_hand_over_is_no_failure_and_an_error_stays_one(error, role):
    assert script(session(tool(1, "transfer", error=error)))[-1].partition(":")[0] == role


@pytest.mark.parametrize("within", [1, 9])
def test_a_details_event_joins_its_call_from_that_span_or_the_one_above(within):
    spans = request(agent(9), span(1, {"gen_ai.operation.name": "chat"} | COUNTS, parent=9))
    [record] = sessions_in_requests([spans, logs(event(DETAILS, 1.1, genai(), within=within))])
    assert (script(record), record["usage"]["input_tokens"]) == (HI, 300)


def test_message_events_of_one_instant_keep_their_order_and_their_repeats():
    said = [("user", "yes"), ("assistant", "Sure?"), ("user", "yes")]
    events = [event(f"gen_ai.{role}.message", 1, body={"content": text}, within=1) for role, text in said]
    [record] = sessions_in_requests([logs(*events), request(chat(1)), logs(*events)])
    assert script(record) == ["user: yes", "assistant: Sure?", "user: yes"]


@pytest.mark.parametrize(("total", "output"), [(1050, 950), (150, 50), (190, 50), (None, 50)])
def test_thinking_that_is_only_in_the_total_is_output_but_the_cache_is_not(total, output):
    sent = {"input_tokens": 100, "output_tokens": 50, "total_tokens": total, "cache_read_input_tokens": 40}
    record = session(span(1, {f"gen_ai.usage.{key}": count for key, count in sent.items()}))
    assert record["usage"]["output_tokens"] == output


def as_grafana_saves(sent):
    [source] = sent["resourceSpans"]
    scopes = [{"spans": one["spans"], "instrumentationLibrary": one["scope"]} for one in source["scopeSpans"]]
    return {"batches": [{"resource": source["resource"], "instrumentationLibrarySpans": scopes}]}


@pytest.mark.parametrize(
    "saved", [lambda sent: {"batches": sent["resourceSpans"]}, lambda sent: {"trace": sent}, as_grafana_saves]
)
def test_tempos_files_read_like_the_request(saved):
    body = json.dumps(saved(json.loads(request(span(1, genai())))), indent=2).encode()
    [found] = read_streams([(io.BytesIO(body), "trace.json")], read_session)
    assert found == read_session(session(span(1, genai())))


def test_a_call_whose_id_is_a_list_keeps_its_result():
    made, ids = calls((["run", "k"], "look", {})), ["run", "k"]
    record = session(chat(1, [user("Hi")], made), chat(2, [made, result(ids, "Seen")], reply("Hello")))
    assert script(record) == ["user: Hi", "assistant: look()", "tool: Seen", "assistant: Hello"]
