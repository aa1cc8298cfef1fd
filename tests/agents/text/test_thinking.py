import pytest

from agents.readers.messages import with_thinking_apart
from agents.text.thinking import thinking_apart


@pytest.mark.parametrize(
    ("text", "options", "reasoning", "answer"),
    [
        ("<THINK>A</think> <scratchpad>B</scratchpad> Yes", {}, "A\n\nB", "Yes"),
        ("<think>Never closed", {}, "Never closed", ""),
        ("Hm.</think>Yes", {}, "Hm.", "Yes"),
        ("Hm.</think>Yes", {"opening_optional": False}, "", "Hm.</think>Yes"),
        ('{"reason": "It wrote </think> there"}', {}, "", '{"reason": "It wrote </think> there"}'),
        ("Yes. <think>Hm</think>", {"anywhere": True}, "Hm", "Yes."),
        ("Strip the <think> tag.", {"anywhere": True}, "", "Strip the <think> tag."),
    ],
)
def test_thinking_is_told_from_the_answer(text, options, reasoning, answer):
    assert thinking_apart(text, **options) == (reasoning, answer)


def test_a_saved_reply_keeps_its_own_ending_so_that_it_imports_unchanged():
    read = with_thinking_apart({"role": "assistant", "content": "<think>Yes</think>\nYes\n"})
    assert read == {"role": "assistant", "content": "Yes\n", "reasoning": "Yes"}
