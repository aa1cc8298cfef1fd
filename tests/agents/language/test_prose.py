import pytest

from agents.language.prose import title_of
from tests.agents.work.conversations import agent, user


@pytest.mark.parametrize(
    ("said", "title"),
    [
        (["Hi there! My name is Ida Berg. I need a new card."], "I need a new card."),
        (["Hello", "can you find my parcel?"], "Can you find my parcel?"),
        (["Solve the following task:\n\n## Totals ignore discounts\nSteps…"], "Totals ignore discounts"),
        (["<environment_context>cwd</environment_context>", "Add a footer"], "Add a footer"),
        (["<system-reminder>Be brief</system-reminder>\n<task>Add a footer</task>"], "Add a footer"),
        (['{"user": "7", "input": "Add a footer"}'], "Add a footer"),
        (["hello.py prints nothing"], "Hello.py prints nothing"),
        (["Hi-res logos, please"], "Hi-res logos, please"),
        (["History of Rome, briefly"], "History of Rome, briefly"),
        (["你好，请帮我退款"], "请帮我退款"),
        (["word " * 50], "Word" + " word" * 19 + "…"),
        (["You are an assistant.\n" + "Follow the rules.\n" * 200 + "Task:\nAdd a footer"], "Add a footer"),
        (["Hi!", "Thanks"], ""),
        ([], ""),
    ],
)
def test_the_title_is_the_gist_of_the_first_real_request(said, title):
    messages = [message for text in said for message in user(text) + agent("How can I help?")]
    assert title_of(messages) == title
