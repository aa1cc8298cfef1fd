import gzip
import io
import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.readers.files import files_in, open_file
from agents.readers.importer import read_streams
from agents.readers.native import read_session
from agents.readers.problems import BadInputError, Problem
from observability.cli.terminal import read_with_progress
from tests.support.cast import conversation, session, user

THREE = [session(0, "Café opened"), session(1), session(2)]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in THREE)


NOBODY = 65534


def read(data):
    found = list(
        read_streams([(io.BytesIO(data.encode() if isinstance(data, str) else data), "in")], read_session)
    )
    problems = [str(item) for item in found if isinstance(item, Problem)]
    return [item for item in found if not isinstance(item, Problem)], problems


@pytest.mark.parametrize(
    "data",
    [
        LINES,
        LINES.rstrip(),
        LINES.replace("\n", "\r\n"),
        LINES.replace("\n", "\r"),
        "\n\n" + LINES.replace("\n", "\n \n"),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("utf-16-be"),
        LINES.encode("cp1252"),
        gzip.compress(LINES.encode("utf-16")),
        json.dumps(THREE),
        json.dumps(THREE, indent=2),
        "[\n" + ",\n".join(map(json.dumps, THREE)) + "\n]",
        "\n".join(json.dumps(record, indent=2) for record in THREE),
    ],
    ids=lambda _: "",
)
def test_the_same_sessions_come_from_a_file_however_it_was_saved(data):
    assert read(data) == ([read_session(record) for record in THREE], [])


def test_a_unicode_line_separator_does_not_end_a_line():
    records = [conversation(n, user(text)) for n, text in enumerate(["one", "north\u2028south\x85", "three"])]
    sessions, problems = read("\n".join(json.dumps(record, ensure_ascii=False) for record in records))
    assert [one.messages[0].content for one in sessions] == ["one", "north\u2028south\x85", "three"]
    assert problems == []


@pytest.mark.parametrize("broken", [0, 1, 2])
def test_a_broken_line_is_named_and_the_rest_are_kept(broken):
    lines = LINES.splitlines()
    lines[broken] = lines[broken][:40]
    sessions, (problem,) = read("\n".join(lines))
    assert [one.id for one in sessions] == [f"s{n}" for n in range(3) if n != broken]
    assert problem.startswith(f"in, line {broken + 1}: is not valid JSON")


def test_a_broken_record_in_a_list_costs_only_itself():
    sessions, (problem,) = read(json.dumps(THREE, indent=2).replace('"s1"', "s1"))
    assert [one.id for one in sessions] == ["s0", "s2"]
    assert problem.startswith("in, line 14: is not valid JSON")


def test_a_bad_field_is_named_with_its_line_and_cause():
    bad = conversation(1, user("Hello"), {"role": "robot"})
    _, (problem,) = read(f"{json.dumps(session())}\n{json.dumps(bad)}\n")
    assert problem.startswith("in, line 2: messages[1].role: must be 'system'")
    assert problem.endswith("(got robot)")


def test_a_cut_gzip_gives_what_it_has_and_says_so():
    whole = gzip.compress("".join(json.dumps(session(n)) + "\n" for n in range(2000)).encode())
    sessions, problems = read(whole[: len(whole) // 2])
    assert len(sessions) > 500
    assert "damaged or cut short" in problems[-1]


@pytest.mark.parametrize(
    ("outcome", "encoding"),
    [
        ("Zrušil účet zákazníka", "cp1250"),
        ("Zwrócił pieniądze za zamówienie", "cp1250"),
        ("Вернул деньги за заказ", "cp1251"),
        ("SPÓŁKA zamówiła łóżko i żółty stół", "cp1250"),
        ("Ні, дякую", "cp1251"),
        ("Il caffè è già pronto, però è freddo", "cp1252"),
        ("Blåbær på øya", "cp1252"),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_code_page_is_read_however_late_it_shows(outcome, encoding, pack):
    records = [session(n, outcome if n == 700 else "Replaced a book") for n in range(900)]
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    sessions, problems = read(pack(lines.encode(encoding)))
    assert (len(sessions), sessions[700].summary.outcomes, problems) == (900, [outcome], [])


@pytest.mark.parametrize(
    "data", [LINES, json.dumps(THREE, indent=2, ensure_ascii=False)], ids=["lines", "list"]
)
def test_a_stray_byte_in_utf8_costs_only_its_record(data):
    sessions, problems = read(data.encode().replace(b"opened", b"op\xffened"))
    line = data[: data.index("opened")].count("\n") + 1
    assert [one.id for one in sessions] == ["s1", "s2"]
    assert problems == [f"in, line {line}: is not UTF-8 text; save the file as UTF-8"]


@pytest.mark.parametrize(
    ("outcome", "encoding"),
    [("在庫を確認しました", "shift_jis"), ("已退款给客户", "gbk"), ("已退款給客戶", "big5")],
)
def test_east_asian_code_pages_are_refused_and_not_garbled(outcome, encoding):
    sessions, (problem,) = read(json.dumps(session(0, outcome), ensure_ascii=False).encode(encoding))
    assert (sessions, "save the file as UTF-8" in problem) == ([], True)


def test_a_line_cut_anywhere_costs_only_itself():
    first, second, third = LINES.splitlines()
    for at in range(1, len(second)):
        for half in (second[:at], second[:at] + "\n" + second[:at]):
            sessions, problems = read(f"{first}\n{half}\n{third}\n")
            assert [one.id for one in sessions] == ["s0", "s2"]
            assert [one.split(":")[0] for one in problems] == [
                f"in, line {2 + n}" for n in range(half.count("\n") + 1)
            ]


def test_a_stray_line_in_a_list_costs_no_record():
    sessions, (problem,) = read(json.dumps(THREE, indent=2).replace("\n  },\n", "\n  },\n=======\n", 1))
    assert (len(sessions), "is not valid JSON" in problem) == (3, True)


def test_a_list_may_hold_what_python_and_javascript_write():
    odd = session(0, "Cut \ud83d", metadata={"rate": float("nan"), "trace": 2**70})
    (found,), problems = read(json.dumps([odd]))
    assert (found.summary.outcomes, problems) == (["Cut \ufffd"], [])
    assert found.metadata == {"rate": None, "trace": 2**70}


def test_a_file_of_no_known_format_is_refused_in_one_line():
    sessions, (problem,) = read('{"level": "info", "event": "started"}\n' * 50)
    assert (sessions, problem.startswith("in: "), "`level`, `event`" in problem) == ([], True, True)


def test_among_sessions_a_record_of_no_known_format_is_named_by_its_line():
    sessions, problems = read(f'{{"level": "info"}}\n{LINES}{{"level": "info"}}\n')
    assert (len(sessions), {one.split(":")[0] for one in problems}) == (3, {"in, line 1", "in, line 5"})


def test_what_a_coding_agent_keeps_beside_its_logs_is_not_read(tmp_path, capsys):
    for name, content in {
        "s1.jsonl": LINES,
        "s1/tool-results/b1.txt": json.dumps(session(7)),
        "s1/tool-results/b2.json": '{"cut": ',
        "s1/subagents/agent-a1.meta.json": '{"agentType": "Explore"}',
        "memory/MEMORY.md": "| date | decisions |\n| 2026-03-05 | Use tabs |\n",
        "memory/runs.jsonl": json.dumps(session(3)),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, "utf-8")
    assert [one.id for one in read_with_progress([tmp_path], read_session)] == ["s3", "s0", "s1", "s2"]
    assert capsys.readouterr().err.strip() == ""


def test_a_folder_gives_its_json_by_content_and_passes_over_the_rest(tmp_path, capsys):
    (tmp_path / "march").mkdir()
    (tmp_path / "march/export.txt").write_text(LINES)
    (tmp_path / "packed.gz").write_bytes(gzip.compress(LINES.encode()))
    (tmp_path / "README.md").write_text("[Notes](elsewhere)")
    (tmp_path / ".hidden.json").write_text(LINES)
    (tmp_path / "settings.json").write_text('{"theme": "dark"}')
    found = list(read_with_progress([tmp_path], read_session))
    assert found == [read_session(record) for record in THREE] * 2
    assert "Passed over 1 file with no sessions" in capsys.readouterr().err


@given(st.binary(max_size=60), st.integers(0, len(LINES)))
def test_no_damage_makes_the_reader_crash_or_say_nothing(noise, at):
    sessions, problems = read(LINES.encode()[:at] + noise + LINES.encode()[at:])
    assert len(sessions) == 3 or problems


@pytest.mark.parametrize("indent", [None, 1])
def test_one_big_list_gives_its_first_session_before_the_rest_is_read(indent):
    stream = io.BytesIO(json.dumps([session(n, "é" * 900) for n in range(6000)], indent=indent).encode())
    found = read_streams([(stream, "in")], read_session)
    assert next(found).id == "s0"
    assert stream.tell() < len(stream.getvalue()) / 4
    assert [one.id for one in found] == [f"s{n}" for n in range(1, 6000)]


def test_a_broken_record_far_into_a_list_is_named_by_its_line():
    listed = json.dumps([session(n) for n in range(3000)], indent=2).replace('"s2900"', "s2900")
    sessions, (problem,) = read(listed)
    line = listed[: listed.index("s2900")].count("\n") + 1
    assert (len(sessions), problem) == (
        2999,
        f"in, line {line}: is not valid JSON: expecting value at column 11",
    )


def test_json_copied_with_its_markdown_fence_is_read():
    assert read(f"```json\n{json.dumps(THREE, indent=2)}\n```") == read(f"```\n{LINES}```\n") == read(LINES)


def test_a_folder_that_cannot_be_listed_is_named_and_the_rest_is_found(tmp_path, monkeypatch):
    (tmp_path / "open.jsonl").touch()
    (tmp_path / "closed").mkdir(mode=0)
    tmp_path.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # No folder is closed to root.
    try:
        closed, other = files_in([Path()])
        with pytest.raises(BadInputError, match="closed: permission denied"):
            open_file(closed.path)
    finally:
        os.seteuid(user)
    assert other.path.name == "open.jsonl"
