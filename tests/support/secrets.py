"""Invented secrets, joined from parts so that no scanner takes them for real, and a search for any text."""

import json
import subprocess
import zlib
from contextlib import suppress
from pathlib import Path

from django.db import connection

RANDOM = "Zq7" + "Lm2Xw9Rt4Vb8Nc3Kd6Hs5Jf1Gy0Pa7Ue2Io9Tq4Wx"


def key(label=""):
    """A different one for each label."""
    return "sk-" + "proj-" + RANDOM[:24] + label


def pem(body=RANDOM * 2, kind="RSA "):
    edge = f"{kind}PRIVATE " + "KEY-----"
    return f"-----BEGIN {edge}\n{body}\n{body}==\n-----END {edge}"


def everywhere(**fields):
    """A session with a key in each place that takes text. All of them begin with `key()`."""
    arguments = {"body": json.dumps({"note": f"use\n{key('nested')}"}), "password": RANDOM[:24]}
    call = {"id": "c1", "function": {"name": "http_post", "arguments": json.dumps(arguments)}}
    return {
        "agent": "support-desk",
        "id": f"id {key('id')}",
        "started_at": "2026-03-05T14:02:00Z",
        "purpose": f"Helps, with {key('purpose')}",
        "summary": {"outcomes": [f"Posted {key('outcome')}"], "key_decisions": [key("decision")]},
        "messages": [
            {"role": "user", "content": f"Post {key('user')}", "original": key("original")},
            {"role": "assistant", "reasoning": key("reasoning"), "tool_calls": [call], "extra": key("extra")},
            {"role": "tool", "tool_call_id": "c1", "content": f"Error: bad key {key('error')}"},
            {"role": "assistant", "content": f"I tried {key('reply')}."},
        ],
        "tools": [{"name": "http_post", "description": key("tool"), "parameters": {"title": key("schema")}}],
        "memory": [{"op": "write", "content": key("memory")}],
        "metadata": {"env": {key("name"): [key("metadata")]}},
        "unknown": key("unknown"),
    } | fields


def holds(cell, text):
    return text.lower().encode() in _plain(cell).lower()


def tables_holding(text):
    """Whatever its case, and inside compressed values too."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            if any(holds(cell, text) for row in cursor.fetchall() for cell in row):
                found.add(table)
    return found


def files_holding(text, database=None):
    """SQLite's own files, byte for byte. The search index may keep a word without its first letters."""
    if database is None and connection.vendor != "sqlite":
        return set()
    path = Path(database or connection.settings_dict["NAME"])
    files = [file for file in (path, path.with_name(f"{path.name}-wal")) if file.exists()]
    assert files
    return {file.name for file in files if text[2:].lower().encode() in _bytes_of(file).lower()}


def _bytes_of(file):
    """Closing a file would drop the locks that SQLite holds on it, were it read in this process."""
    return subprocess.run(["cat", file], capture_output=True, check=True).stdout


def _plain(cell):
    if not isinstance(cell, bytes | memoryview):
        return str(cell).encode()
    raw = plain = bytes(cell)
    for at in (at for at, byte in enumerate(raw) if byte == 0x78):
        with suppress(zlib.error):
            plain += zlib.decompress(raw[at:])
    return plain
