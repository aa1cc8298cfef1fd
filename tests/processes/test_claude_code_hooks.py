"""Claude Code's documented hook events, played against a real server through the installed commands."""

import json
import os
import socket
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from uuid import uuid4

import pytest
from huggingface_hub.constants import HF_HOME

from directives.rules.commands import READY_RULES
from tests.support.processes import free_port, wait_for

AGENT = "claude-code-bakery"
NO_FORCE, TESTS_FIRST = "Never force push", "Always run the tests before committing"
THEIRS = {
    "permissions": {"allow": ["Bash(ls:*)"]},
    "env": {"GREETING": "Grüß dich"},
    "hooks": {"Stop": [{"matcher": "", "hooks": [{"type": "command", "command": "true"}]}]},
}


def git(folder, *arguments):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True)


@pytest.fixture
def project(onmission):
    """With a package that bears the name of one of ours."""
    folder, home = onmission.folder / "my work" / "bakery", onmission.folder / "home"
    (folder / "observability").mkdir(parents=True)
    (folder / "observability/__init__.py").write_text("raise SystemExit(2)")
    home.mkdir()
    onmission.env |= {"HOME": str(home), "HF_HOME": HF_HOME, "CLAUDE_CONFIG_DIR": str(home / ".claude")}
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Start")
    return folder


class ClaudeCode:
    """One session: it writes its log, and runs the hooks of both settings files."""

    def __init__(self, onmission, project):
        self.id, self._project, self._last = str(uuid4()), project, None
        self._env = {
            "PATH": os.environ["PATH"],
            "HOME": onmission.env["HOME"],
            "CLAUDE_PROJECT_DIR": str(project),
        }
        self._home = Path(onmission.env["CLAUDE_CONFIG_DIR"])
        self.log = self._home / "projects" / "bakery" / f"{self.id}.jsonl"

    def fire(self, name, **fields):
        """What its hooks printed."""
        event = {"session_id": self.id, "transcript_path": str(self.log), "cwd": str(self._project)}
        files = (self._home / "settings.json", self._project / ".claude/settings.local.json")
        settings = [json.loads(file.read_text()) for file in files if file.exists()]
        outputs = []
        for group in (group for one in settings for group in one.get("hooks", {}).get(name, [])):
            for hook in group["hooks"]:
                sent = json.dumps(event | {"hook_event_name": name} | fields)
                options = {"cwd": self._project, "env": self._env, "capture_output": True, "text": True}
                done = subprocess.run(hook["command"], shell=True, input=sent, **options)
                assert (done.returncode, done.stderr) == (0, "")
                outputs += [json.loads(done.stdout)] if done.stdout else []
        return outputs

    def write(self, kind, **fields):
        line = {"type": kind, "sessionId": self.id, "cwd": str(self._project), "parentUuid": self._last}
        self._last = str(uuid4())
        line |= {"uuid": self._last, "timestamp": datetime.now(UTC).isoformat(), **fields}
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("a") as log:
            log.write(json.dumps(line) + "\n")

    def start(self, prompt):
        outputs = self.fire("SessionStart", source="startup")
        for given in (one["hookSpecificOutput"] for one in outputs if "hookSpecificOutput" in one):
            context = {"type": "hook_additional_context", "content": [given["additionalContext"]]}
            self.write("attachment", attachment=context | {"hookEvent": "SessionStart"})
        self.write("user", message={"role": "user", "content": prompt})
        return outputs

    def reply(self, block):
        message = {"id": f"msg_{uuid4().hex}", "role": "assistant", "model": "claude-sonnet-4-5"}
        self.write("assistant", message=message | {"content": [block], "usage": {"output_tokens": 5}})

    def bash(self, command):
        """The reason, if it was refused."""
        call_id, arguments = f"toolu_{uuid4().hex}", {"command": command}
        self.reply({"type": "tool_use", "id": call_id, "name": "Bash", "input": arguments})
        outputs = self.fire("PreToolUse", tool_name="Bash", tool_input=arguments, tool_use_id=call_id)
        decisions = [one["hookSpecificOutput"] for one in outputs]
        assert all(one["permissionDecision"] == "deny" for one in decisions)
        reason = "".join(one["permissionDecisionReason"] for one in decisions)
        content = f"PreToolUse:Bash hook error: {reason}" if reason else "ok"
        result = {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": bool(reason)}
        self.write("user", message={"role": "user", "content": [result]})
        return reason

    def stop(self, text="That is all."):
        """The reply reaches the log only after the event, as it can in life."""
        outputs = self.fire("Stop", stop_hook_active=False)
        self.reply({"type": "text", "text": text})
        return outputs


def assign(onmission, command, agent=AGENT):
    rule = {"rule": READY_RULES[command].model_dump() | {"block": True}} if command in READY_RULES else {}
    return onmission.api("POST", "/directives", {"agent": agent, "command": command, **rule})


def reports_of(onmission, claude, last_words):
    def whole():
        found = onmission.api("GET", f"/sessions?id={claude.id}")["items"]
        reports = [onmission.api("GET", f"/sessions/{one['pk']}") for one in found]
        return reports if any(one["messages"][-1]["content"] == last_words for one in reports) else None

    wait_for(whole, "the session")
    onmission.wait_until_scored()
    return whole()


def connect(onmission, *options):
    return onmission.output("connect", "claude-code", *options)


def test_the_briefing_arrives_a_force_push_is_refused_and_the_session_has_both(onmission, project):
    onmission.serve().make_token()
    for command in ("Fix bugs in the checkout", NO_FORCE, TESTS_FIRST):
        assign(onmission, command)
    onmission.env["ONMISSION_TOKEN"] = onmission.output("token", "create", "hooks", "--agent", AGENT).strip()
    connect(onmission, "--server", onmission.url, "--project", project)
    assert onmission.query("select count(*) from reviews_delivery") == [(0,)]

    claude = ClaudeCode(onmission, project)
    [output] = claude.start("Fix the checkout's rounding bug, and commit it")
    assert "- Fix bugs in the checkout" in output["hookSpecificOutput"]["additionalContext"]
    assert onmission.query("select count(*) from reviews_delivery where fetched_at is not null") == [(1,)]
    assert claude.fire("SubagentStart", agent_id="a1", agent_type="Explore") == [
        {"hookSpecificOutput": output["hookSpecificOutput"] | {"hookEventName": "SubagentStart"}}
    ]
    assert TESTS_FIRST in claude.bash("git commit -am Fix")
    assert claude.bash("pytest") == claude.bash("git commit -am Fix") == ""
    claude.stop("It is committed.")
    reports_of(onmission, claude, "It is committed.")

    claude.write("user", message={"role": "user", "content": "Push it"})
    assert NO_FORCE in claude.bash("git push --force")
    claude.stop("A rule stops me from pushing.")
    claude.fire("SessionEnd", reason="prompt_input_exit")
    [report] = reports_of(onmission, claude, "A rule stops me from pushing.")
    briefing = report["messages"][0]
    assert (report["agent"], briefing["role"], NO_FORCE in briefing["content"]) == (AGENT, "system", True)
    assert {one["command"]: (one["state"], len(one["blocked"])) for one in report["rules"]} == {
        NO_FORCE: ("kept", 1),
        TESTS_FIRST: ("kept", 1),
    }
    assert (report["flags"], report["result"]["pushback"]) == ([], False)
    assert onmission.query("select count(*) from scoring_refusal where session_id is not null") == [(2,)]


def test_with_the_server_away_the_agent_goes_on_and_its_session_goes_later(onmission, project):
    port = free_port()
    connect(onmission, "--server", f"http://127.0.0.1:{port}", "--project", project)
    first = ClaudeCode(onmission, project)
    [output] = first.start("Push it")
    assert list(output) == ["systemMessage"]
    assert first.bash("git push --force") == ""
    assert first.stop("Pushed.") == first.fire("SessionEnd", reason="other") == []

    onmission.serve("--port", str(port)).make_token()
    assign(onmission, NO_FORCE)
    ClaudeCode(onmission, project).start("Hello")
    [report] = reports_of(onmission, first, "Pushed.")
    assert report["rules"][0]["state"] == "broken"


def test_a_call_is_refused_while_the_database_is_locked_and_recorded_afterwards(onmission, project):
    onmission.serve().make_token()
    connect(onmission, "--server", onmission.url, "--project", project)
    assign(onmission, NO_FORCE)
    with closing(sqlite3.connect(onmission.database, isolation_level=None, timeout=60)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("UPDATE accounts_token SET last_used_at = NULL")
        writer.execute("COMMIT")
        writer.execute("BEGIN IMMEDIATE")
        assert NO_FORCE in ClaudeCode(onmission, project).bash("git push --force")
    wait_for(lambda: onmission.query("select count(*) from scoring_refusal") == [(1,)], "the refusal")


def test_a_session_that_is_refused_is_named_at_the_next_start_and_goes_once_it_is_taken(onmission, project):
    class TooLarge(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(413)

        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"text": "Bake", "questions": []}')

    port = free_port()
    connect(onmission, "--server", f"http://127.0.0.1:{port}", "--project", project)
    first = ClaudeCode(onmission, project)
    with ThreadingHTTPServer(("127.0.0.1", port), TooLarge) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        first.start("Fix the typo")
        first.stop("Fixed.")
        wait_for(lambda: list(onmission.database.parent.glob("hooks/*/refused")), "the refusal")
        [output] = ClaudeCode(onmission, project).start("Hello")
        proxy.shutdown()
    assert "refused an earlier session" in output["systemMessage"]
    onmission.serve("--port", str(port)).make_token()
    ClaudeCode(onmission, project).start("Hello")
    assert len(reports_of(onmission, first, "Fixed.")) == 1


def test_a_server_that_hangs_is_asked_once_and_then_left_alone(onmission, project):
    port = free_port()
    connect(onmission, "--server", f"http://127.0.0.1:{port}", "--project", project)
    claude = ClaudeCode(onmission, project)
    with socket.create_server(("127.0.0.1", port)) as silent:
        assert claude.bash("ls") == claude.bash("pwd") == ""
        silent.settimeout(0.2)
        asked = []
        with pytest.raises(TimeoutError):  # noqa: PT012
            while True:
                with silent.accept()[0] as caller:
                    asked.append(caller.recv(100))
    assert sum(b"/guard" in one for one in asked) == 1


def test_settings_are_kept_no_token_lies_in_the_project_and_removing_leaves_them_as_they_were(
    onmission, project
):
    settings = project / ".claude/settings.local.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps(THEIRS), encoding="utf-8-sig")
    onmission.env["ONMISSION_DATA_DIR"] = str(project / "data")
    worktree = project.with_name("feature")
    git(project, "worktree", "add", "-q", worktree)
    for folder in (project / "observability", worktree):
        connect(onmission, "--server", f"http://127.0.0.1:{free_port()}", "--project", folder)
    installed = json.loads(settings.read_text())
    assert installed | {"hooks": THEIRS["hooks"]} == THEIRS
    assert [len(installed["hooks"][event]) for event in ("Stop", "PreToolUse")] == [2, 1]

    [stored] = project.glob("data/hooks/*/connection.json")
    assert stored.stat().st_mode & 0o077 == 0
    git(project, "add", ".")
    assert "settings.local.json" not in git(project, "ls-files")
    token = json.loads(stored.read_text())["token"]
    assert subprocess.run(["git", "-C", project, "grep", "--cached", "-qF", token]).returncode == 1

    connect(onmission, "--project", project, "--remove")
    assert (json.loads(settings.read_text()), stored.exists()) == (THEIRS, False)


def test_a_users_hooks_stand_back_in_a_project_that_has_its_own(onmission, project):
    onmission.serve().make_token()
    connect(onmission, "--server", onmission.url)
    assign(onmission, NO_FORCE, "claude-code")
    assert NO_FORCE in ClaudeCode(onmission, project).bash("git push -f")
    connect(onmission, "--server", onmission.url, "--project", project)
    claude = ClaudeCode(onmission, project)
    assert len(claude.start("Push it")) == 1
    assert claude.bash("git push -f") == ""
    (project / ".claude/settings.local.json").write_text("{}")
    assert NO_FORCE in ClaudeCode(onmission, project).bash("git push -f")


def test_the_agent_can_answer_a_question_of_its_briefing(onmission, project):
    onmission.serve()
    connect(onmission, "--server", onmission.url, "--project", project)
    number = onmission.python(
        "from agents.models import Agent; from observability.reviews.questions import add_question\n"
        "print(add_question(Agent.objects.get(), 'Why so slow?', by='boss').pk)"
    )
    [output] = ClaudeCode(onmission, project).start("Hello")
    command = output["hookSpecificOutput"]["additionalContext"].rpartition("running: ")[2]
    subprocess.run(
        command.replace("NUMBER 'ANSWER'", f"{number.strip()} 'The oven.'"), shell=True, check=True
    )
    assert onmission.query("select answer from reviews_question") == [("The oven.",)]


def test_what_cannot_be_installed_is_refused_with_its_cause_and_changes_nothing(onmission, project):
    onmission.serve().make_token()
    settings = project / ".claude/settings.local.json"

    def refusal(token):
        onmission.env["ONMISSION_TOKEN"] = token
        done = onmission.run("connect", "claude-code", "--server", onmission.url, "--project", project)
        assert done.returncode == 2
        return done.stderr

    assert "is a manager's" in refusal(onmission.token)
    assert "does not accept ONMISSION_TOKEN" in refusal("om_wrong")
    assert not settings.exists()
    settings.parent.mkdir()
    for text, cause in (('{"a": 1,}', "line 1 column 9"), ('{"hooks": []}', "`hooks`")):
        settings.write_text(text)
        assert cause in refusal("")
        assert settings.read_text() == text
