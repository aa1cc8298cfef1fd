"""Other programs' files are read right or refused in a line, and never read with something left behind."""

import pytest

from agents.readers.native import read_session
from tests.agents.readers.cases import ANSWER, ASK, CHAT, ORDER, only, read, said, sessions, text

USER, REPLY = CHAT[0], CHAT[3]
CLINE = [
    {"role": "user", "content": [text("<task>\nDelete old.log.\n</task>")]},
    {
        "role": "assistant",
        "content": [text("<execute_command><command>rm old.log</command></execute_command>")],
    },
    {"role": "user", "content": [text("[execute_command for 'rm old.log'] Result:"), text("Done.")]},
]
OPENHANDS_PROMPTS = [
    USER,
    {"role": "assistant", "content": "<function=execute_bash><parameter=command>ls</parameter></function>"},
    {"role": "user", "content": "EXECUTION RESULT of [execute_bash]:\na.txt"},
]
REFUND = {"name": "refund", "arguments": ORDER}
LOOK_ALIKES = {
    "text under another key": (
        ({"role": "user", "text": ASK}, {"role": "assistant", "text": "Ok"}),
        "`text`",
    ),
    "a message within each": (({"role": "user", "message": {"content": ASK}},), "under `message`"),
    "only the reply elsewhere": ([USER, {"role": "assistant", "utterance": ANSWER}], "under `utterance`"),
    "one reply elsewhere": ([*CHAT, USER, {"role": "assistant", "body": "No"}], "message 6 has its text"),
    "a result elsewhere": ([*CHAT[:2], {"role": "tool", "output": "Done"}], "under `output`"),
    "calls elsewhere": ([USER, REPLY | {"toolCalls": [REFUND]}], "tool calls under `toolCalls`"),
    "calls in new blocks": ([USER, {"role": "assistant", "content": [{"type": "act"} | REFUND]}], "`act`"),
    "words in new blocks": (
        [USER, {"role": "assistant", "content": [{"type": "md", "value": "No"}]}],
        "`md`",
    ),
    "nothing at all": ([{"role": "user"}, {"role": "assistant", "content": " "}], "no text or tool call"),
    "a reply beside the prompt": ({"messages": [USER], "completion": ANSWER}, "apart, under `completion`"),
    "a preference pair": ({"messages": [USER], "chosen": REPLY, "rejected": REPLY}, "`chosen`, `rejected`"),
    "an unknown response": ({"request": {"messages": [USER]}, "response": {"said": ANSWER}}, "`response`"),
    "an unknown stream": (
        {"request": {"messages": [USER]}, "response": [{"contentBlockDelta": {"delta": {"text": "No"}}}]},
        "under `response`",
    ),
    "one chunk": (
        {"request": {"messages": [USER]}, "response": {"choices": [{"delta": {"content": "No"}}]}},
        "under `delta`",
    ),
    "other roles": ([{"role": role, "content": ASK} for role in ("caller", "rep") * 4], "`caller`, `rep`"),
    "no roles": ({"messages": [{"from": "gpt", "value": ASK}] * 8}, "but `from`, `value`"),
    "Cline": (CLINE, "markup within the replies, such as `execute_command`"),
    "Cline through a proxy": ({"request": {"messages": CLINE}, "response": REPLY}, "`execute_command`"),
    "OpenHands' prompts": (OPENHANDS_PROMPTS, "such as `execute_bash`"),
    "only failures": (
        {"request": {"messages": [USER]}, "response": {"status": 502, "body": "Oops"}},
        "failed",
    ),
}


@pytest.mark.parametrize(("file", "seen"), LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_file_that_only_looks_like_a_known_one_is_refused_with_what_was_seen(file, seen):
    found, (problem,) = read(file)
    assert found == []
    assert seen in problem


@pytest.mark.parametrize(
    "reply",
    [
        {"content": "", "id": "msg_1", "name": "Support Bot", "finish_reason": "stop"},
        {"content": None, "error": {"message": "Rate limit reached"}},
        {"content": "[silence]"},
        {"content": "<answer>42</answer>"},
        {"content": [{"type": "image", "source": {"data": "a b"}}]},
    ],
)
def test_a_reply_that_is_empty_or_odd_in_itself_is_no_reason_to_refuse(reply):
    assert (
        len(only([USER, {"role": "assistant"} | reply, {"role": "user", "content": "answer me"}]).messages)
        == 3
    )


def test_what_an_agent_posted_is_kept_and_its_export_can_be_imported():
    posted = read_session({"agent": "desk", "messages": [{"role": "user", "text": ASK}]}, live=True)
    assert only(posted.as_record() | {"partly_checked": False}).messages == posted.messages


@pytest.mark.parametrize(
    "response",
    [
        ANSWER,
        [REPLY],
        {"role": "assistant", "content": [text({"value": ANSWER, "annotations": []})]},
        {"choices": [{"text": ANSWER}]},
        {"message": REPLY, "done": True},
        {"status": {"code": 200}, "body": {"string": f'{{"role": "assistant", "content": "{ANSWER}"}}'}},
        {"choices": [{"message": {"content": None, "audio": {"transcript": ANSWER}}}]},
    ],
)
def test_a_reply_is_found_in_any_plain_envelope(response):
    session = only({"request": {"messages": [USER]}, "response": response})
    assert said(session) == [("user", ASK), ("assistant", ANSWER)]


def test_a_response_that_is_a_message_keeps_its_calls():
    assert (
        only({"request": {"messages": [USER]}, "response": CHAT[1]}).messages[1].tool_calls[0].name
        == "refund"
    )


def test_a_table_of_messages_gives_a_session_for_each_conversation():
    rows = tuple(message | {"conversation_id": key} for message in (USER, REPLY) for key in "ab")
    assert [(one.id, len(one.messages)) for one in sessions(rows)] == [("a", 2), ("b", 2)]
