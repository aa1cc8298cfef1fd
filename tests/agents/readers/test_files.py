import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.readers.files import read_streams
from agents.readers.native import read_session
from agents.readers.problems import Problem
from observability.cli.terminal import read_with_progress
from tests.support.cast import conversation, session, user

THREE = [session(0, "Café opened"), session(1), session(2)]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in THREE)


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


def test_text_in_an_unknown_encoding_is_refused_and_not_garbled():
    sessions, (problem,) = read(
        json.dumps(session(0, "在庫を確認しました"), ensure_ascii=False).encode("shift_jis")
    )[:2]
    assert sessions == []
    assert "save the file as UTF-8" in problem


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
