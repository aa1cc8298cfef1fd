import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.cast import conversation, reply, session, stream, tool, user


def test_an_export_imports_elsewhere_as_the_same_sessions(onmission):
    talk = conversation(1, user("sent \ud83e 在庫"), *tool("send_email", to=10**20), reply("Sent."), id=None)
    imported = onmission.run("import", onmission.write("in.jsonl", session(0), "not json", talk))
    assert (imported.returncode, imported.stdout) == (2, "Imported 2 new sessions.\n")
    assert "in.jsonl, line 2: is not valid JSON" in imported.stderr
    assert "Filed under 1 agent: support-desk (2)." in imported.stderr
    exported = onmission.run("export").stdout
    assert all(json.loads(line)["alignment"] for line in exported.splitlines())

    onmission.env["ONMISSION_DATA_DIR"] += "-elsewhere"
    onmission.run("import", onmission.write("out.jsonl", exported))
    assert onmission.run("export").stdout == exported


def test_a_busy_port_or_data_folder_gets_one_clear_line(onmission):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = onmission.run("serve", "--port", port)
    assert (refused.returncode, refused.stderr) == (
        2,
        f"Port {port} is already in use. Choose another with --port.\n",
    )

    onmission.serve()
    (line,) = onmission.run("serve", "--port", 0).stderr.splitlines()
    assert "is in use by another server" in line
    onmission.server.terminate()
    assert onmission.server.wait(30) == 0


def test_people_are_added_only_with_a_sound_password_and_manage_py_sees_them(onmission):
    add = ("user", "add", "boss", "--role", "admin", "--password-stdin")
    assert "too short" in onmission.run(*add, stdin="abc\n").stderr
    assert onmission.run(*add, stdin="correct-horse-9\n").returncode == 0
    code = "print(User.objects.get().check_password('correct-horse-9'))"
    shell = [sys.executable, Path(__file__).parents[2] / "manage.py", "shell", "-v0", "-c", code]
    assert subprocess.check_output(shell, env=onmission.env, text=True) == "True\n"


def test_eight_clients_and_an_import_write_at_once_and_nothing_is_lost_or_doubled(onmission):
    onmission.serve().make_token()
    sent = [session(n, usage={"input_tokens": 2}) for n in range(200)]
    with ThreadPoolExecutor(9) as pool:
        importing = pool.submit(onmission.run, "import", onmission.write("in.jsonl", *sent))
        list(pool.map(lambda record: onmission.api("POST", "/sessions", record), sent))
    assert importing.result().returncode == 0
    assert onmission.wait_until_scored() == {"sessions": 200, "pending": 0, "failed": 0}
    assert onmission.api("GET", "/sessions")["items"][0]["drift"]["sessions_seen"] == 200


def test_what_was_acknowledged_before_a_crash_is_scored_after_it(onmission):
    onmission.serve().make_token()
    onmission.api("POST", "/sessions", stream(300))
    onmission.server.kill()
    onmission.server.wait()
    assert onmission.serve().wait_until_scored() == {"sessions": 300, "pending": 0, "failed": 0}
