"""The supported JSON formats, one per module. The first that recognises an object reads it."""

from agents.readers.format import Format
from agents.readers.formats import (
    atif,
    claude_code,
    codex,
    codex_exec,
    conversations,
    copilot_cli,
    exchanges,
    gemini_cli,
    inspect_ai,
    langfuse,
    langsmith,
    lookalikes,
    own,
    run_logs,
    saved_otlp,
    scenarios,
)
from agents.text.values import Json

FORMATS = (
    own.NAMED,
    run_logs.FORMAT,
    atif.FORMAT,
    inspect_ai.FORMAT,
    saved_otlp.FORMAT,
    codex.FORMAT,
    codex_exec.FORMAT,
    gemini_cli.FORMAT,
    copilot_cli.FORMAT,
    lookalikes.QWEN_CODE,
    lookalikes.CURSOR,
    claude_code.FORMAT,
    langsmith.FORMAT,
    langfuse.FORMAT,
    scenarios.FORMAT,
    exchanges.FORMAT,
    conversations.WHOLE,
    conversations.MESSAGE_BY_MESSAGE,
    own.UNNAMED,
)


def format_of(value: Json) -> Format | None:
    return next((one for one in FORMATS if one.recognises(value)), None)
