"""Short ways to write a session, and to have a judge read it."""

from agents.transcript import Transcript
from observability.judges.kinds import JudgeCase, Judging, judge_named
from observability.llm import ask_all, provider_for


def user(text):
    return {"role": "user", "content": text}


def agent(text, **more):
    return {"role": "assistant", "content": text, **more}


def tool(name, result, **arguments):
    call = agent(None, tool_calls=[{"id": "c1", "name": name, "arguments": arguments}])
    return call, {"role": "tool", "tool_call_id": "c1", "content": result}


def case_of(*messages, **given):
    return JudgeCase(
        Transcript.model_validate({"agent": "desk", "id": "s1", "messages": list(messages)}), **given
    )


def judged(name, case, **setup):
    """Through the real SDK, so the test needs the `model_server` fixture."""
    judge, provider = judge_named(name, **setup), provider_for("gpt-4o-mini")
    assert provider.endpoint.base_url.startswith("http://127.0.0.1:")
    judging = Judging(judge, case)
    return judging.verdicts(ask_all(provider, judging.prompts))
