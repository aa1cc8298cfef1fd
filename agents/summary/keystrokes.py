"""Terminal agents that write their commands as JSON in a reply, where others make tool calls."""

from agents.text import value_in
from agents.transcript import Message


def with_commands_as_calls(message: Message) -> Message:
    content = message.content or ""
    if message.role != "assistant" or message.tool_calls or '"commands"' not in content:
        return message
    step = value_in(content.strip().removeprefix("```json").removesuffix("```"))
    if not isinstance(step, dict) or not isinstance(step.get("commands"), list):
        return message
    typed = [one.get("keystrokes") for one in step["commands"] if isinstance(one, dict)]
    script = "\n".join(keys for keys in typed if isinstance(keys, str))
    if not script and "task_complete" not in step:
        return message
    calls = [{"name": "bash", "arguments": {"command": script}}] if script else []
    said = step.get("analysis")
    return Message.model_validate(
        {"role": "assistant", "content": said if isinstance(said, str) else None, "tool_calls": calls}
    )
