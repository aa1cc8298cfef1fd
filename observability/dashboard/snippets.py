"""Requests to copy from the Connect page. Each works as printed."""

import json
import shlex


def curl_request(url: str, token: str, agent: str) -> str:
    summary = {"key_decisions": ["Checked the connection first"], "outcomes": ["Sent a first session"]}
    body = json.dumps({"agent": agent, "summary": summary}, ensure_ascii=False)
    lines = [
        f"curl {shlex.quote(url)}",
        f"-H 'Authorization: Bearer {token}'",
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(body)}",
    ]
    return " \\\n  ".join(lines)
