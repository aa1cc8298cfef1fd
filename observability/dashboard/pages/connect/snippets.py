"""What to copy from the Connect page, for each way in. Each works as printed."""

import json
import shlex
from dataclasses import dataclass


@dataclass(frozen=True)
class Snippet:
    """Text to copy for one way of connecting an agent. It works as printed."""

    key: str
    title: str
    says: str
    text: str


def snippets_for(url: str, token: str, agent: str) -> list[Snippet]:
    mcp = {"command": "onmission-mcp", "env": {"ONMISSION_URL": url, "ONMISSION_TOKEN": token}}
    return [
        Snippet(
            "request",
            "HTTP",
            "Paste this into a terminal. A real session fills in `outcomes`, or sends `messages`.",
            _curl(url, token, agent),
        ),
        Snippet(
            "claude-code",
            "Claude Code",
            "Run this in a clone of Onmission, where Claude Code runs. Each session then starts with its"
            " briefing, is sent as it grows, and asks before a call that a rule may block."
            " Leave out `--project` for all your projects.",
            f"ONMISSION_TOKEN={token} ./run onmission connect claude-code \\\n"
            f"  --server {shlex.quote(url)} --project PATH_TO_YOUR_REPOSITORY",
        ),
        Snippet(
            "otel",
            "OpenTelemetry",
            "For an agent that already makes traces. Set these where it runs; its exporter must use HTTP.",
            f"export OTEL_EXPORTER_OTLP_ENDPOINT={shlex.quote(url)}\n"
            f"export OTEL_EXPORTER_OTLP_HEADERS='Authorization=Bearer%20{token}'",
        ),
        Snippet(
            "files",
            "Log files",
            "Follows a folder of logs, here Codex's. Run it from a clone, where the logs are.",
            f"ONMISSION_TOKEN={token} ./run onmission import ~/.codex/sessions \\\n"
            f"  --watch --server {shlex.quote(url)} --agent={shlex.quote(agent)}",
        ),
        Snippet(
            "python",
            "Python",
            "First run `pip install ./sdk` in a clone of Onmission, with the agent's own Python.",
            f'from onmission import Onmission\n\nonmission = Onmission("{url}", token="{token}")\n'
            "with onmission.session() as session:\n"
            '    pass  # Do the work here, and report it: session.outcome("What it did")',
        ),
        Snippet(
            "mcp",
            "MCP",
            "First run `pip install './sdk[mcp]'` in a clone, then add this to the agent's MCP servers.",
            json.dumps({"mcpServers": {"onmission": mcp}}, indent=2),
        ),
    ]


def _curl(url: str, token: str, agent: str) -> str:
    # With no outcome, so that a test of the connection is never held against the agent.
    body = {"agent": agent, "summary": {"outcomes": []}, "metadata": {"note": "A test from the Connect page"}}
    lines = [
        f"curl {shlex.quote(f'{url}/api/v1/sessions')}",
        f"-H 'Authorization: Bearer {token}'",
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(json.dumps(body, ensure_ascii=False))}",
    ]
    return " \\\n  ".join(lines)
