"""Short ways to write a transcript and read its work."""

from agents.language.embedding import available_embedder
from agents.tools import Toolbox
from agents.transcript import Message, Transcript
from agents.work.dialogue import Dialogue
from agents.work.outcomes import outcomes_of


def user(text):
    return [Message(role="user", content=text)]


def agent(text):
    return [Message(role="assistant", content=text)]


def call(name, result="ok", /, *, saying=None, **arguments):
    made = {"role": "assistant", "content": saying, "tool_calls": [{"name": name, "arguments": arguments}]}
    return [Message.model_validate(made), Message(role="tool", content=result)]


def outcomes(messages, *, told=None, tools=None):
    """`told` is the agent's own summary, if it sent one."""
    summary = None if told is None else {"outcomes": told}
    session = Transcript(agent="desk", id="1", messages=messages, summary=summary)
    return outcomes_of(session, tools or Toolbox(), Dialogue(available_embedder()))


def titles(messages, **options):
    return [outcome.title for outcome in outcomes(messages, **options)]
