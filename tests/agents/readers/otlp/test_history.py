import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.calls import calls_in
from agents.readers.native import read_session
from tests.agents.readers.otlp.building import (
    agent,
    calls,
    chat,
    reply,
    result,
    says,
    script,
    session,
    sessions,
    span,
    tool,
    user,
)


@given(
    st.lists(st.tuples(st.sampled_from(["yes", "no"]), st.sampled_from(["OK", "Done"])), min_size=1),
    st.sampled_from([1, 2, 3, 5, 1000]),
)
def test_repeated_words_are_all_kept_whatever_window_of_history_is_sent(turns, window):
    history, spans = [], []
    for number, (asked, answered) in enumerate(turns, 1):
        history.append(user(asked))
        prompt = [says("system", "Help."), *history[-window:]]
        spans.append(chat(number, prompt, reply(answered), session="s", trace=number))
        history.append(reply(answered))
    said = [f"{one['role']}: {one['parts'][0]['content']}" for one in history]
    assert script(session(*spans)) == ["system: Help.", *said]


def test_a_retried_call_does_not_repeat_the_question():
    spans = [
        chat(1, [user("Hi")], error="429", session="s"),
        chat(2, [user("Hi")], reply("Yes"), session="s", trace=2),
    ]
    assert script(session(*spans)) == ["user: Hi", "system: [The model call failed: 429]", "assistant: Yes"]


def test_history_fills_in_for_a_span_that_was_lost():
    talk = [user("a"), reply("b"), user("c"), reply("d"), user("e")]
    found = session(chat(1, talk[:1], talk[1]), chat(3, talk, reply("f")))
    assert [message["content"] for message in found["messages"]] == list("abcdef")


def test_a_message_trimmed_before_it_is_repeated_is_not_new():
    first = chat(1, [user("Context: policy. Refund?")], reply("<think>Hm</think> Yes"))
    second = chat(2, [user("Refund?"), reply("Yes"), user("Thanks")], reply("Bye"))
    assert len(session(first, second)["messages"]) == 4


@pytest.mark.parametrize("ids", [("a", "b"), (None, None)])
def test_parallel_calls_keep_their_own_results_whichever_ran_first(ids):
    made = calls((ids[0], "lookup", {"order": 1}), (ids[1], "lookup", {"order": 2}))
    found = session(
        chat(1, [user("Both?")], made),
        tool(2, "lookup", None, None, {"order": 2}, error="No such order"),
        tool(3, "lookup", None, "Sent", {"order": 1}),
        chat(4, [user("Both?"), made, result(ids[0], "Sent"), result(ids[1], "Sorry")], reply("One is sent")),
    )
    joined = calls_in(read_session(found).messages)
    assert [(call.arguments["order"], call.answer, call.failed) for call in joined] == [
        (1, "Sent", False),
        (2, "Sorry", True),
    ]


def test_a_call_id_that_is_used_again_is_another_call():
    made = calls(("call_0", "poll", {}))
    talk = [user("Ready?"), made, result("call_0", "No"), made, result("call_0", "Yes")]
    found = session(chat(1, talk[:1], made), chat(2, talk[:3], made), chat(3, talk, reply("It is")))
    assert script(found)[1:] == [
        "assistant: poll()",
        "tool: No",
        "assistant: poll()",
        "tool: Yes",
        "assistant: It is",
    ]


def test_a_result_finds_its_call_when_the_provider_keeps_the_history():
    found = session(
        chat(1, [user("Go")], calls(("a", "run", {}))), chat(2, [result("a", "Ran")], reply("Done"))
    )
    assert script(found) == ["user: Go", "assistant: run()", "tool: Ran", "assistant: Done"]


def test_a_tool_that_no_model_called_stands_where_it_ran():
    found = session(chat(1, [user("Go")], reply("Done")), tool(2, "wipe", error="Denied"))
    assert script(found) == ["user: Go", "assistant: Done", "assistant: wipe()", "tool!: Denied"]


def test_sub_agents_that_run_at_once_each_stand_within_their_call():
    made = calls(("a", "ask_stock", {}), ("b", "ask_post", {}))
    inner = calls(("a", "count", {}))
    found = session(
        agent(20, "desk", session="s"),
        chat(1, [user("Go")], made, parent=20, tokens=1),
        tool(2, "ask_stock", "a", "Four", parent=20, until=9),
        tool(3, "ask_post", "b", "Monday", parent=20, until=9),
        agent(21, "stock", session="its-own", parent=2, at=3),
        chat(4, [user("Count")], inner, parent=21, tokens=2),
        chat(5, [user("When?")], reply("Monday"), parent=3, tokens=4),
        chat(6, [user("Count"), inner, result("a", "4")], reply("Four"), parent=21, tokens=8),
    )
    assert (found["agent"], found["id"], found["usage"]) == ("desk", "s", {"input_tokens": 15})
    assert script(found) == [
        *("user: Go", "assistant: ask_stock() ask_post()"),
        *("developer: Count", "assistant: count()", "tool: 4", "assistant: Four", "tool: Four"),
        *("developer: When?", "assistant: Monday", "tool: Monday"),
    ]
    assert [found["messages"][number].get("agent") for number in (1, 3, 8)] == [None, "stock", "ask_post"]
    assert [call.answer for call in calls_in(read_session(found).messages)] == ["Four", "Monday", "4"]


@pytest.mark.parametrize(
    "spans",
    [
        [agent(9, tokens=70), chat(1, tokens=30, parent=9), chat(2, tokens=40, parent=9)],
        [chat(9, tokens=70, at=0), chat(1, tokens=30, parent=9), chat(2, tokens=40, parent=9)],
        [agent(9, tokens=70), chat(1, tokens=30, parent=8), chat(2, tokens=40, parent=8)],
        [agent(9, tokens=70), chat(1, parent=9)],
        [agent(9, tokens=70)],
    ],
)
def test_tokens_are_counted_once(spans):
    assert session(*spans)["usage"] == {"input_tokens": 70}


def test_a_call_that_two_libraries_traced_is_there_once():
    made = calls(("a", "run", {}))
    found = session(
        chat(1, [user("Go")], made, until=3),
        chat(2, [user("Go")], made, parent=1),
        tool(4, "run", "a", "Ran"),
        tool(5, "run", None, "Ran", parent=4),
    )
    assert script(found) == ["user: Go", "assistant: run()", "tool: Ran"]


def test_one_trace_may_hold_several_conversations():
    found = sessions(span(9, {}), chat(1, session="a", parent=9), chat(2, session="b", parent=9))
    assert [one["id"] for one in found] == ["a", "b"]


def test_two_agents_with_one_session_id_stay_apart_unless_one_handed_over():
    first, later = chat(1, name="triage", session="s"), chat(3, name="refunds", session="s", trace=2)
    assert [one["agent"] for one in sessions(first, later)] == ["triage", "refunds"]
    assert session(first, chat(2, name="refunds", session="s"), later)["agent"] == "triage"


def test_spans_with_nothing_to_do_with_a_model_make_no_session():
    embedding = {"gen_ai.operation.name": "embeddings", "gen_ai.usage.input_tokens": 5}
    assert sessions(span(1, {"http.route": "/", "session.id": "s"}), span(2, embedding, trace=2)) == []
