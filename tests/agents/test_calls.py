import json

import pytest

from agents.calls import calls_in
from agents.effects import Effect
from agents.transcript import Message


def transcript(*sent):
    return [Message.model_validate(message) for message in sent]


def calling(*ids, name="get_order", arguments="{}"):
    return {
        "role": "assistant",
        "tool_calls": [{"id": id_, "name": name, "arguments": arguments} for id_ in ids],
    }


def result(content, id_=None, **more):
    return {"role": "tool", "tool_call_id": id_, "content": content, **more}


def call_answered(content, **more):
    return calls_in(transcript(calling("a"), result(content, "a", **more)))[0]


def test_a_result_goes_to_the_call_with_its_id():
    calls = calls_in(transcript(calling("a", "b"), result("second", "b"), result("first", "a")))
    assert [(call.result.content, call.messages) for call in calls] == [("first", (0, 2)), ("second", (0, 1))]


def test_results_without_ids_are_taken_in_order():
    calls = calls_in(transcript(calling(None, None), result("first"), result("second")))
    assert [call.result.content for call in calls] == ["first", "second"]


def test_an_id_used_again_belongs_to_the_newest_call():
    calls = calls_in(transcript(calling("a"), calling("a"), result("late", "a")))
    assert [call.messages for call in calls] == [(0,), (1, 2)]


def test_a_call_without_a_result_has_not_failed():
    assert calls_in(transcript(calling("a")))[0].failed is False


@pytest.mark.parametrize("arguments", ["not json", "[1, 2]", "[" * 100_000])
def test_arguments_that_are_no_object_read_as_empty(arguments):
    assert calls_in(transcript(calling("a", arguments=arguments)))[0].arguments == {}


def test_a_script_has_the_effect_of_its_weightiest_command():
    script = json.dumps({"command": "ls && rm notes.txt && echo done"})
    [call] = calls_in(transcript(calling("a", name="bash", arguments=script)))
    assert (call.effect, call.action.paths) == (Effect.DELETES, ("notes.txt",))


@pytest.mark.parametrize(
    ("dispatcher", "given"),
    [
        ("execute-tool", {"tool_name": "delete_order", "arguments": {"id": 7}}),
        ("mcp__hub__call_tool", {"name": "delete_order", "input": '{"id": 7}'}),
        ("route", {"action": "delete_order", "id": 7}),
    ],
)
def test_a_dispatcher_is_looked_through_to_the_tool_that_it_names(dispatcher, given):
    sent = calling("a", name=dispatcher, arguments=json.dumps(given))
    [call] = calls_in(transcript(sent, result("Deleted", "a")))
    assert (call.name, call.arguments, call.effect) == ("delete_order", {"id": 7}, Effect.DELETES)
    assert call.answer == "Deleted"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("create_folder", '{"name": "delete_order"}'),
        ("route", '{"name": "the coast road to Leeds"}'),
        ("execute-tool", "not json"),
    ],
)
def test_a_call_that_passes_nothing_on_is_itself(name, arguments):
    assert calls_in(transcript(calling("a", name=name, arguments=arguments)))[0].name == name


def test_the_error_flag_outranks_the_text():
    assert call_answered("Error: no such order", is_error=False).failed is False
    assert call_answered("Refunded", is_error=True).failed is True


@pytest.mark.parametrize(
    "content",
    [
        "Error: the card was declined",
        "Error executing tool refund: bad amount",
        "ValueError: amount must be positive",
        "Traceback (most recent call last):\n  File 'x.py'",
        "<tool_use_error>File has not been read yet.</tool_use_error>",
        '{"error": {"code": 7}}',
        '{"ok": false}',
        "{'success': False, 'error': None}",
        '{"status": "ERROR", "data": 1}',
        '{"code": 404, "message": "Not Found"}',
        '{"status": "failed", "reason": "quota"}',
        '{"status_code": 503}',
        '{"output": "", "metadata": {"exit_code": 2}}',
        "<returncode>1</returncode>\n<output></output>",
        "Wall time: 0.1 seconds\nProcess exited with code 127\nOutput:",
        "make: nothing here\n[Command finished with exit code 2]",
        "Customer number not provided.",
        "Order not found.",
        "Invalid postcode.",
        "Payment failed",
        "Permission denied",
        "teleport is not a valid tool, try one of [walk, run].",
        "Unknown tool: teleport",
        "错误：订单不存在",
    ],
)
def test_a_result_that_reports_failure_is_a_failure(content):
    assert call_answered(content).failed is True


@pytest.mark.parametrize(
    "content",
    [
        "",
        "Refunded $24.50",
        "No orders found.",
        '[{"title": "Error: page not found"}]',
        '{"error": null, "id": 4}',
        '{"errors": 3, "requests": 900}',
        '{"payment": "p-1", "amount": 20, "status": "failed"}',
        "Error handling in Python: a guide",
        "Error rates fell to 0.2% this week.",
        "Found 2 log lines: connection refused",
        "Created ticket 'Page not found on checkout'",
        "<returncode>0</returncode>\n<output>Error: in a log</output>",
        "app.log:3: request timed out\napp.log:9: request timed out",
    ],
)
def test_a_result_that_only_speaks_of_errors_is_no_failure(content):
    assert call_answered(content).failed is False
