"""Short ways to write a transcript."""

from agents.summary import derive_outcomes

from agents.transcript import Message


def user(text):
    return [Message(role="user", content=text)]


def agent(text):
    return [Message(role="assistant", content=text)]


def call(name, result="ok", *, saying=None, **arguments):
    made = {"role": "assistant", "content": saying, "tool_calls": [{"name": name, "arguments": arguments}]}
    return [Message.model_validate(made), Message(role="tool", content=result)]


def texts(messages):
    return [outcome.text for outcome in derive_outcomes(messages)]


def topics(messages):
    return [outcome.topic for outcome in derive_outcomes(messages)]
