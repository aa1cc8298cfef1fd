import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.readers.native import read_session
from agents.readers.problems import BadInputError
from tests.support.cast import conversation, session

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=[])),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)


def message(**fields):
    return read_session(conversation(0, {"role": "assistant", **fields})).messages[0]


def arguments(sent):
    return message(tool_calls=[{"function": {"name": "move", "arguments": sent}}]).tool_calls[0].arguments


def test_nul_is_marked_wherever_it_stands():
    read = read_session(conversation(0, {"role": "tool", "content": "row7\0row8"}, agent="a\0b") | {"k\0": 1})
    assert (read.agent, read.messages[0].content, read.metadata) == ("a␀b", "row7␀row8", {"k␀": 1})


def test_half_a_surrogate_pair_is_replaced_and_a_whole_one_kept():
    assert message(content=json.loads(r'"sent \ud83e and \ud83e\udd8a"')).content == "sent \ufffd and 🦊"


@pytest.mark.parametrize(
    "digits", ["9100000000000000123", "30000000000000000007", "0.12345678901234567890123"]
)
def test_long_numbers_in_arguments_keep_their_digits(digits):
    assert digits in arguments(f'{{"order":{digits}}}')


def test_arguments_are_stored_alike_as_object_or_text_and_broken_ones_as_they_came():
    assert arguments({"shelf": {"n": 4}}) == arguments('{"shelf":{"n":4}}') == '{"shelf": {"n": 4}}'
    assert arguments('{"shelf":') == '{"shelf":'


def test_content_in_blocks_reads_as_text_with_a_placeholder_for_the_unknown():
    assert message(content=[{"type": "text", "text": "2 checks failed"}]).content == "2 checks failed"
    assert (
        message(content=[{"type": "text", "text": "See"}, {"type": "hologram"}]).content == "See\n[hologram]"
    )


def test_rows_of_a_tool_result_are_not_taken_for_blocks():
    rows = [{"type": "invoice", "total": 4}]
    assert json.loads(message(role="tool", content=rows).content) == rows


@pytest.mark.parametrize(
    "sent", ["2026-02-01T01:15:00+09:00", "2026-01-31T16:15:00Z", "2026-01-31 16:15:00", 1769876100]
)
def test_one_instant_however_it_is_written(sent):
    assert read_session(session(started_at=sent)).started_at == datetime(2026, 1, 31, 16, 15, tzinfo=UTC)


def test_outcomes_that_are_not_text_are_read_as_text_and_blank_ones_skipped():
    summary = read_session(session(0, 42, {"paid": True}, " ", None, "Done")).summary
    assert summary.outcomes == ["42", '{"paid": true}', "Done"]


def test_unknown_keys_are_kept_in_metadata_without_overwriting_it():
    read = read_session(session(team="ops", release=2, metadata={"release": "41"}))
    assert read.metadata == {"release": "41", "_release": 2, "team": "ops"}


def test_without_an_id_a_file_record_is_known_by_its_content_and_a_timeless_post_is_new():
    timeless = session(id=None, started_at=None)
    assert read_session(timeless).id == read_session(timeless).id != read_session(session(id=None)).id
    assert read_session(timeless, live=True).id != read_session(timeless, live=True).id
    assert read_session(session(id=None), live=True).id == read_session(session(id=None)).id


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"agent": None}, "agent: is required"),
        ({"agent": "  "}, "agent: must not be blank"),
        ({"summary": None}, "a session needs `summary` or `messages`"),
        ({"started_at": "01/02/2026"}, "started_at: 01/02/2026 could have the day or the month first"),
        ({"started_at": "0001-01-01T00:00:00+09:00"}, "started_at: the year 1 is out of range"),
        ({"summary": {"confidence": 80}}, "summary.confidence: must be less than or equal to 1"),
        ({"messages": "hello"}, "messages: must be a list"),
    ],
)
def test_a_refusal_names_the_field_and_the_cause(change, error):
    with pytest.raises(BadInputError, match=error):
        read_session(session() | change)


@given(
    st.dictionaries(st.sampled_from(["content", "reasoning", "tool_calls", "function_call", "name"]), JSON),
    st.dictionaries(
        st.sampled_from(["summary", "usage", "metadata", "memory", "model", "other"]), JSON, max_size=2
    ),
)
def test_any_record_is_refused_clearly_or_reads_back_as_itself(in_message, in_session):
    try:
        read = read_session(conversation(0, {"role": "assistant", **in_message}) | in_session)
    except BadInputError:
        return
    written = json.dumps(read.as_record(), ensure_ascii=False, allow_nan=False).encode()
    assert read_session(json.loads(written)).as_record() == read.as_record()


def test_a_null_agent_is_one_that_was_left_out():
    assert read_session(session() | {"agent": None}, default_agent="desk").agent == "desk"
