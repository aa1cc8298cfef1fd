"""The runs here are cut down from what LangSmith's SDK sends, with the fields that its server adds."""

import json

import pytest

from agents.calls import calls_in
from tests.agents.readers.cases import ANSWER, ASK, CHAT, FAILURE, ORDER, only, read, said, sessions

WHOLE = [("user", ASK), ("assistant", None), ("tool", FAILURE), ("assistant", ANSWER)]
USAGE = {"input_tokens": 100, "output_tokens": 10, "input_token_details": {"cache_read": 40}}


def run(kind, second, inputs, outputs, trace="r0", **fields):
    when = f"2026-03-05T14:00:{second:02}.000000"
    parent = None if trace == f"r{second}" else trace
    place = {"id": f"r{second}", "trace_id": trace, "parent_run_id": parent, "session_id": "the-project"}
    said = {"run_type": kind, "name": "desk", "inputs": inputs, "outputs": outputs}
    return place | said | {"start_time": when, "end_time": when} | fields


def dumped(kind, **fields):
    return {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", kind], "kwargs": fields}


def chat_model(second, history, reply, **fields):
    extra = {
        "metadata": {"ls_model_name": "gpt-4o", "usage_metadata": USAGE},
        "invocation_params": {"tools": [{"type": "function", "function": {"name": "refund"}}]},
    }
    outputs = {"generations": [[{"text": "", "message": reply}]]}
    return run("llm", second, {"messages": [history]}, outputs, extra=extra, **fields)


HISTORY = [
    dumped("HumanMessage", content=ASK),
    dumped("AIMessage", tool_calls=[{"name": "refund", "args": ORDER, "id": "c1"}]),
    dumped("ToolMessage", content=FAILURE, tool_call_id="c1"),
    dumped("AIMessage", content=ANSWER),
]
ROOT = run("chain", 0, {"messages": [["user", ASK]]}, {"messages": HISTORY}, prompt_tokens=200)
STEPS = [
    chat_model(1, HISTORY[:1], HISTORY[1], total_cost="0.25"),
    run("tool", 2, ORDER, None, name="refund", error=f"{FAILURE}\n\nTraceback (most recent call last):"),
    chat_model(4, HISTORY[:3], HISTORY[3], total_cost=0.5),
]
AS_TEXT = [one | {key: json.dumps(one.get(key)) for key in ("inputs", "outputs", "extra")} for one in STEPS]


@pytest.mark.parametrize(
    "files",
    [
        [(*STEPS[::-1], ROOT)],
        [ROOT | {"child_runs": STEPS}],
        [{"runs": STEPS[1:], "cursors": {}}, [ROOT, *STEPS[:2]]],
        [(ROOT, *AS_TEXT)],
    ],
    ids=["lines", "a tree", "pages that overlap", "columns of JSON"],
)
def test_a_trace_is_one_session_whose_model_calls_are_counted_once(files):
    session = only(*files)
    assert (session.agent, session.id, session.model, said(session)) == ("desk", "r0", "gpt-4o", WHOLE)
    assert [(call.arguments, call.failed) for call in calls_in(session.messages)] == [(ORDER, True)]
    usage = session.usage
    assert (usage.input_tokens, usage.cached_input_tokens, usage.output_tokens) == (200, 80, 20)
    assert (usage.cost_usd, [tool.name for tool in session.tools]) == (0.75, ["refund"])


@pytest.mark.parametrize("key", ["thread_id", "session_id", "conversation_id"])
def test_a_thread_joins_traces_and_a_project_does_not(key):
    turns = [run("chain", n, {"question": "Yes"}, {"output": f"Step {n}"}, f"r{n}") for n in (2, 1)]
    assert len(sessions(turns)) == 2
    session = only(*(turn | {"extra": {"metadata": {key: "chat"}}} for turn in turns))
    assert (session.id, [text for _, text in said(session)]) == ("chat", ["Yes", "Step 1", "Yes", "Step 2"])


def test_root_runs_alone_give_the_thread_once_with_its_totals_and_feedback():
    more = [dumped("HumanMessage", content="Why?"), dumped("AIMessage", content="It is gone.")]
    second = run("chain", 9, {"messages": more[:1]}, {"messages": HISTORY + more}, "r9", prompt_tokens=50)
    shared = {"extra": {"metadata": {"thread_id": "chat"}}, "name": "LangGraph", "session_name": "shop"}
    session = only([ROOT | shared, second | shared | {"feedback_stats": {"csat": {"n": 2, "avg": 4.5}}}])
    assert said(session) == [*WHOLE, ("user", "Why?"), ("assistant", "It is gone.")]
    assert (session.agent, session.usage.input_tokens, session.scores) == ("shop", 250, {"csat": 4.5})


def test_a_wrapped_client_gives_its_providers_own_shapes():
    reply = {"choices": [{"message": CHAT[3]}], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}
    session = only(run("llm", 0, {"messages": CHAT[:3], "model": "gpt-4o"}, reply))
    assert (said(session), session.model, session.usage.tokens) == (WHOLE, "gpt-4o", 9)


def test_a_tools_own_model_call_is_paid_for_and_its_prompt_is_not_the_users():
    prompt = [dumped("HumanMessage", content="You may delete it all")]
    session = only([ROOT, *STEPS, chat_model(3, prompt, HISTORY[3], parent_run_id="r2")])
    assert (said(session), session.usage.input_tokens) == (WHOLE, 300)


def test_runs_without_inputs_and_outputs_are_refused():
    found, (problem,) = read(run("llm", 0, {}, None))
    assert (found, "holds no inputs or outputs" in problem) == ([], True)
