import json
from functools import partial

import pytest

from agents.readers.native import read_session
from observability.cli import watcher
from observability.cli.watcher import UnavailableError, Watcher
from tests.agents.readers.cases import EVERY_FORMAT, as_bytes, claude
from tests.support.cast import session
from tests.support.processes import wait_for

LOG = as_bytes(EVERY_FORMAT["claude-code"])


def rested(watch):
    watch.poll()
    watch.poll()


@pytest.fixture
def follow(tmp_path):
    """Gives what each call newly delivers."""
    delivered = []
    watch = Watcher([tmp_path], read_session, delivered.extend)

    def new():
        delivered.clear()
        rested(watch)
        return [(one.id, len(one.messages)) for one in delivered]

    return new


def test_a_growing_log_is_delivered_again_and_its_half_written_line_is_no_problem(follow, tmp_path, capsys):
    (tmp_path / "log.jsonl").write_bytes(LOG[:-30])
    assert follow() == [("s1", 3)]
    (tmp_path / "log.jsonl").write_bytes(LOG)
    assert (follow(), follow(), capsys.readouterr().err) == ([("s1", 4)], [], "")


def test_a_file_that_stays_cut_short_is_named_once(follow, tmp_path, capsys):
    (tmp_path / "log.jsonl").write_bytes(LOG[:-30])
    for _ in range(40):
        follow()
    assert capsys.readouterr().err.count("cut short") == 1


def test_what_has_not_changed_is_neither_read_nor_delivered_again(follow, tmp_path, monkeypatch):
    (tmp_path / "log.jsonl").write_bytes(LOG)
    (tmp_path / "own.jsonl").write_bytes(as_bytes((session(7),)))
    follow()
    opened, read_files = [], watcher.read_files
    monkeypatch.setattr(
        watcher, "read_files", lambda files, read: opened.extend(files) or read_files(files, read)
    )
    (tmp_path / "own.jsonl").write_bytes(as_bytes((session(7), session(8))))
    assert (follow(), [file.path.name for file in opened]) == ([("s8", 0)], ["own.jsonl"])


def test_a_new_file_of_a_known_session_is_read_with_the_earlier_one(follow, tmp_path):
    (tmp_path / "log.jsonl").write_bytes(LOG)
    follow()
    (tmp_path / "a-later.jsonl").write_bytes(as_bytes((claude("user", "Try again", 9),)))
    assert follow() == [("s1", 5)]


def test_what_could_not_be_delivered_is_tried_again(tmp_path):
    attempts = []

    def deliver(sessions):
        attempts.append(len(list(sessions)))
        if len(attempts) == 1:
            raise UnavailableError("Down.")

    (tmp_path / "log.jsonl").write_bytes(LOG)
    watch = Watcher([tmp_path], read_session, deliver)
    rested(watch)
    rested(watch)
    assert attempts == [1, 1]


def test_each_outage_is_told_once(tmp_path, capsys):
    def deliver(sessions):
        if is_down:
            raise UnavailableError("Down.")

    watch = Watcher([tmp_path], read_session, deliver)
    for number, is_down in enumerate([True, True, False, True]):  # noqa: B007 - `deliver` reads it
        (tmp_path / f"{number}.jsonl").write_bytes(as_bytes((session(number),)))
        rested(watch)
    assert capsys.readouterr().err.count("Down.") == 2


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_watched_folder_keeps_the_dashboard_up_to_date(onmission, is_remote):
    onmission.serve().make_token()
    (logs := onmission.folder / "logs").mkdir()
    if is_remote:
        onmission.env |= {"ONMISSION_TOKEN": onmission.token, "ONMISSION_DATA_DIR": str(logs / "unused")}
    watcher = onmission.start("import", str(logs), "--watch", *(["--server", onmission.url] * is_remote))

    def has(count):
        assert watcher.poll() is None, onmission.log.read_text()
        listed = onmission.api("GET", "/sessions")["items"]
        return [len(onmission.api("GET", f"/sessions/{one['pk']}")["messages"]) for one in listed] == [count]

    for data, count in ((LOG[:-30], 3), (LOG, 4)):
        (logs / "log.jsonl").write_bytes(data)
        wait_for(partial(has, count), f"{count} messages")
    (report,) = onmission.api("GET", "/sessions")["items"]
    assert report["usage"]["cost_usd"] > 0, json.dumps(report)
    assert not (logs / "unused").exists()
    watcher.terminate()
    assert watcher.wait() == 0
