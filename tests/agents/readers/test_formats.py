import copy
import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.calls import calls_in
from agents.readers.lines import zstd
from tests.agents.readers.cases import (
    ANSWER,
    ASK,
    CHAT,
    EVERY_FORMAT,
    FAILURE,
    INSPECT_RUN,
    INSPECT_SAMPLE,
    ITEMS,
    ORDER,
    THOUGHT,
    WITH_USAGE,
    as_bytes,
    observation,
    only,
    read,
    said,
    sessions,
    zipped,
)

every_format = pytest.mark.parametrize("file", EVERY_FORMAT.values(), ids=EVERY_FORMAT)
WORDS = st.sampled_from(["user", "assistant", "tool", "text", "message", "reasoning", "tool_result", "7", ""])
KEYS = st.sampled_from(["type", "role", "content", "id", "text", "messages", "input", "output", "function"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(st.characters(codec=None)),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=4,
)


@every_format
def test_every_format_gives_the_same_conversation(file):
    session = only(file)
    assert said(session) == [("user", ASK), ("assistant", None), ("tool", FAILURE), ("assistant", ANSWER)]
    (call,) = calls_in(session.messages)
    assert (call.name, call.arguments, call.answer) == ("refund", ORDER, FAILURE)
    assert session.messages[1].reasoning == THOUGHT


@pytest.mark.parametrize("file", WITH_USAGE.values(), ids=WITH_USAGE)
def test_cached_tokens_are_part_of_the_input_and_counted_once(file):
    usage = only(file).usage
    assert (usage.input_tokens, usage.cached_input_tokens, usage.output_tokens) == (500, 450, 35)
    assert usage.cost_usd > 0


@pytest.mark.parametrize("name", ["claude-code", "inspect", "langfuse-download", "anthropic"])
def test_a_failure_is_kept_where_the_format_marks_it(name):
    assert only(EVERY_FORMAT[name]).messages[2].is_error


@every_format
@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress])
def test_a_packed_file_gives_the_same_session_with_the_same_id(file, pack):
    assert only(pack(as_bytes(file))) == only(file)


def test_one_file_may_mix_formats():
    names = ["atif", "scenario", "own-with-blocks", "inspect", "anthropic"]
    assert sessions(tuple(EVERY_FORMAT[name] for name in names)) == [
        only(EVERY_FORMAT[name]) for name in names
    ]


@pytest.mark.parametrize("file", [(CHAT, CHAT[:1]), [CHAT, CHAT[:1]]])
def test_each_list_of_messages_is_a_conversation(file):
    assert [len(one.messages) for one in sessions(file)] == [4, 1]


def test_a_conversation_keeps_its_id_as_it_grows_once_it_holds_a_providers_id():
    real = json.loads(json.dumps(CHAT).replace("c1", "call_8Xq2LmN4pR7sT1vW9yZ3aB5c"))
    assert only(real[:2]).id == only(real).id
    assert only(CHAT).id != only([*CHAT[:3], {"role": "assistant", "content": "Refunded!"}]).id


def exchange(reply_id, asked, reply):
    usage = {"prompt_tokens": 10, "completion_tokens": 1}
    response = {"id": reply_id, "choices": [{"message": reply}], "usage": usage}
    return {"request": {"messages": asked}, "response": response}


def test_calls_that_repeat_a_history_make_one_session_among_others():
    other = exchange("x", [{"role": "user", "content": "Hi"}], {"content": "<think>Hm</think>Hello"})
    failed = {"request": {"messages": CHAT[:3]}, "response": {"error": {"code": 429}}}
    log = (exchange("r1", CHAT[:1], CHAT[1]), other, failed, exchange("r2", CHAT[:3], CHAT[3]))
    found = {one.id: one for one in sessions(log)}
    assert (said(found["r1"]), found["r1"].usage.tokens) == (said(only(CHAT)), 22)
    assert (len(found), found["x"].messages[1].content, found["x"].messages[1].reasoning) == (
        2,
        "Hello",
        "Hm",
    )


def test_a_response_that_names_the_one_before_goes_on_with_it():
    first = {"request": {"input": ASK}, "response": {"id": "r1", "output": ITEMS[1:3]}}
    second = {
        "request": {"input": ITEMS[3:4], "previous_response_id": "r1"},
        "response": {"output": ITEMS[4:]},
    }
    assert said(only((first, second))) == said(only(CHAT))


def test_an_atif_continuation_does_not_do_the_copied_work_again():
    log = copy.deepcopy(EVERY_FORMAT["atif"]) | {"final_metrics": {"total_prompt_tokens": 900}}
    log["agent"]["extra"] = {"continuation_index": 1}
    log["steps"][1]["is_copied_context"] = True
    log["steps"][2]["metrics"] = {"prompt_tokens": 400}
    session = only(log)
    assert (session.id, session.usage.input_tokens, calls_in(session.messages)) == ("a1-cont-1", 400, [])


def test_an_atif_sub_agent_is_a_session_of_its_own():
    log = EVERY_FORMAT["atif"]
    found = sessions(log | {"subagent_trajectories": [log, log | {"trajectory_id": "helper"}]})
    assert [one.id for one in found] == ["a1", "a1/1", "a1/helper"]


def test_an_inspect_run_that_has_not_ended_is_read():
    running = zipped({"_journal/start.json": {"eval": INSPECT_RUN}, "samples/1.json": INSPECT_SAMPLE})
    assert (only(running).agent, only(running).id) == ("refunds", "e1/1/2")


def test_langfuse_tokens_that_are_only_a_total_are_not_known():
    call = observation("GENERATION", 1, input="Hi", output="Hello", model="gpt-4o", usageDetails={"total": 9})
    assert only(call).usage.model_dump(exclude_none=True) == {}


def test_langfuse_traces_of_one_session_are_joined_across_files():
    turns = [observation("GENERATION", n, f"t{n}", input="Yes", output=f"Step {n}") for n in (2, 1)]
    row = {"timestamp": "2026-03-05 14:00:00.000000", "session_id": "chat", "name": "desk", "project_id": "p"}
    session = only(tuple(turns), (row | {"id": "t1"}, row | {"id": "t2"}))
    assert (session.agent, session.id) == ("desk", "chat")
    assert [content for _, content in said(session)] == ["Yes", "Step 1", "Yes", "Step 2"]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (
            {"trace": {"id": "t1"}, "observations": [observation("GENERATION", 1)]},
            "holds no inputs or outputs",
        ),
        ({"eval": INSPECT_RUN}, "--no-log-samples"),
        (zipped({"xl/workbook.xml": ""}), "save the sheet as CSV"),
        (EVERY_FORMAT["inspect-eval"][:-30], "damaged or cut short"),
        ({"theme": "dark"}, "is JSON in no format that Onmission reads"),
        ("Dear team,\nall is well.", "is neither JSON nor a table"),
        ([CHAT[0], {"content": "Hello"}], "messages[1].role: is required"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(file, cause):
    found, (problem,) = read(file)
    assert (found, cause in problem) == ([], True)


def places(value):
    """Every holder and key within it."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    return [place for key in keys for place in [(value, key), *places(value[key])]]


def assert_exports_as_themselves(found):
    for session in found:
        exported = json.dumps(session.as_record(), ensure_ascii=False, allow_nan=False)
        assert only(exported).as_record() == session.as_record()


@pytest.mark.parametrize("name", [name for name, file in EVERY_FORMAT.items() if not isinstance(file, bytes)])
@settings(max_examples=30)
@given(st.data())
def test_no_value_in_any_place_crashes_a_reader_and_what_is_read_exports_as_itself(name, data):
    changed = json.loads(json.dumps(EVERY_FORMAT[name]))
    for holder, key in data.draw(st.lists(st.sampled_from(places(changed)), max_size=3)):
        holder[key] = data.draw(JSON)
    assert_exports_as_themselves(
        read(tuple(changed) if isinstance(EVERY_FORMAT[name], tuple) else changed)[0]
    )


@every_format
@settings(max_examples=30)
@given(noise=st.binary(max_size=8), share=st.floats(0, 1), lost=st.sampled_from([0, 1, 40, 10**6]))
def test_no_damage_to_the_bytes_crashes_a_reader(file, noise, share, lost):
    data = as_bytes(file)
    at = int(len(data) * share)
    assert_exports_as_themselves(read(data[:at] + noise + data[at + lost :])[0])
