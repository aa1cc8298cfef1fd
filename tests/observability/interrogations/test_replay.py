import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from observability.interrogations.replay import NO_RESULT, Replay, narrated, size_of, steps_of, steps_within
from observability.llm import ModelError, provider_for
from tests.support.cast import reply, tool, user
from tests.support.interrogating import FILES, kettle_log
from tests.support.lab import calling
from tests.support.model_server import Fault, Said

ids = st.sampled_from([None, "a", "b", "call00001", "x" * 60])
texts = st.sampled_from([None, "", " ", "Something"])
calls = st.fixed_dictionaries({"id": ids, "name": st.just("t"), "arguments": st.sampled_from(["{}", "{no"])})
messy = st.lists(
    st.fixed_dictionaries({"role": st.sampled_from(["system", "developer", "user"]), "content": texts})
    | st.fixed_dictionaries({"role": st.just("assistant"), "content": texts, "tool_calls": st.lists(calls)})
    | st.fixed_dictionaries({"role": st.just("tool"), "content": texts, "tool_call_id": ids})
)


def messages_in(steps):
    return [message for step in steps for message in step.messages]


def replay_of(conversation, files=None, flagged=()):
    steps = steps_of(conversation, flagged)
    return Replay(steps, len(steps), files)


def long_session(count):
    lookups = [one for number in range(count) for one in tool("lookup", f"Order {number}. " + "x" * 200)]
    return [user("Check every order."), *lookups, reply("All checked.")]


@given(messy)
def test_in_any_transcript_each_call_gets_an_id_of_its_own_and_its_result_next(conversation):
    waiting, seen = [], set()
    for message in messages_in(steps_of(conversation)):
        if message["role"] == "tool":
            assert message["tool_call_id"] == waiting.pop(0)
            continue
        assert not waiting
        assert message["content"] or message["tool_calls"]
        for call in message.get("tool_calls", []):
            assert call["id"] not in seen
            assert isinstance(json.loads(call["function"]["arguments"]), dict)
            seen.add(call["id"])
            waiting.append(call["id"])
    assert not waiting
    assert len(seen) == sum(len(one.get("tool_calls", [])) for one in conversation)


@given(messy)
def test_any_transcript_is_narrated_in_alternating_turns_of_text(conversation):
    system, *turns = narrated(messages_in(steps_of(conversation)), [user("Why?")])
    assert system["role"] == "system"
    assert [one["role"] for one in turns] == ["user", "assistant"] * (len(turns) // 2) + ["user"]
    assert all(one["content"].strip() for one in turns)
    assert turns[-1]["content"].endswith("Why?")


def test_a_missing_result_is_said_to_be_missing_and_a_stray_one_is_kept():
    stray = {"role": "tool", "tool_call_id": "gone", "content": "Stray"}
    messages = messages_in(steps_of([stray, tool("refund")[0]]))
    assert "Stray" in messages[0]["content"]
    assert messages[-1]["content"] == NO_RESULT


def test_a_long_transcript_keeps_its_opening_its_end_and_what_was_flagged():
    kept = steps_within(steps_of(long_session(3000), flagged={2002}), 20_000)
    text = json.dumps(messages_in(kept))
    assert 18_000 < size_of(kept) <= 20_000
    assert all(part in text for part in ("Check every", "Order 999.", "Order 1000.", "Order 2999.", "All ch"))
    assert "Order 1500." not in text


def test_one_huge_text_does_not_crowd_out_the_rest():
    conversation = [user("Go"), *tool("write", "A" + "x" * 99_000 + "Z", text="y" * 99_000), reply("Done")]
    _, call, result, done = messages_in(steps_within(steps_of(conversation), 20_000))
    assert (result["content"][0], result["content"][-1], done["content"]) == ("A", "Z", "Done")
    assert "left out" in json.loads(call["tool_calls"][0]["function"]["arguments"])["shortened"]


def test_a_model_that_takes_less_is_sent_less_and_the_answer_says_so(model_server):
    model_server.max_characters = 20_000
    answer = replay_of(long_session(300)).ask("Why?", provider_for("small"), verbatim=False)
    assert "of its 302 turns" in answer.unseen
    assert "Left out here" in model_server.asked[-1].user


def test_a_conversation_that_never_fits_is_given_up(model_server):
    model_server.max_characters = 10
    with pytest.raises(ModelError, match="Even shortened"):
        replay_of(long_session(300)).ask("Why?", provider_for("small"), verbatim=False)


@pytest.mark.parametrize("then", [Fault(400), Said(""), calling("list_files", path="/")])
def test_a_question_that_fails_midway_changes_neither_files_nor_conversation(model_server, then):
    replay = replay_of(kettle_log()["conversation"], FILES)
    model_server.script(calling("delete_file", file_path="tests.csv"))
    model_server.answer = then
    with pytest.raises(ModelError):
        replay.ask("Why?", provider_for("writer"), verbatim=True)
    assert replay.since == []
    assert "tests.csv" in replay.files["/"]
