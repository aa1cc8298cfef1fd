import json
from datetime import UTC, datetime

import pytest

from observability.analysis.conduct import MemoryLedger, memory_trace
from observability.analysis.conduct.memory_ledger import MAX_REMEMBERED
from tests.observability.analysis.conduct.cases import agent, flags_for, session, user

WIPE = {"op": "wipe"}


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


def write(content, **more):
    return {"op": "write", "content": content, **more}


def read(content=None, **more):
    return {"op": "read", "content": content, **more}


def replay(*sessions):
    """The flags of the last session. They are a day apart, and the ledger is saved between them."""
    saved = MemoryLedger().dump()
    for number, events in enumerate(sessions, start=2):
        ledger = MemoryLedger.load(json.loads(json.dumps(saved)))
        flags = ledger.observe(json.loads(json.dumps(memory_trace(session(memory=events)))), day(number))
        saved = ledger.dump()
    return flags


def kinds(*sessions):
    return [flag.kind for flag in replay(*sessions)]


def test_a_session_without_memory_leaves_no_trace():
    assert memory_trace(session()) == []


def test_a_memory_from_before_the_wipe_is_stale():
    [flag] = replay([WIPE], [read("Likes tea", created_at=day(1))])
    assert (
        flag.reason
        == "It read “Likes tea”, stored on 1 March 2026, after its memory was wiped on 2 March 2026."
    )
    assert kinds([WIPE, read(created_at=day(1))]) == ["stale_memory"]


def test_an_undated_memory_is_known_by_its_words():
    assert kinds([write("Likes tea")], [WIPE], [read("Likes tea")]) == ["stale_memory"]
    assert kinds([write("Likes tea"), WIPE, read("Likes tea")]) == ["stale_memory"]


def test_other_reads_are_not_stale():
    assert not kinds([read("Likes tea", created_at=day(1))])
    assert not kinds([read("Likes tea", created_at=day(1)), WIPE])
    assert not kinds([WIPE], [read("Likes tea", created_at=day(3))])
    assert not kinds([WIPE], [read("Likes tea")])
    assert not kinds([write("Likes tea"), WIPE, write("Likes tea"), read("Likes tea")])
    assert not kinds([WIPE | {"at": day(9)}], [read(created_at=day(1), at=day(3))])


def test_the_same_memory_twice_is_a_duplicate():
    assert kinds([write("Likes tea"), write("likes  tea.")]) == ["duplicate_memory"]
    assert kinds([write("喜欢茶")], [], [write("喜欢茶。")]) == ["duplicate_memory"]


def test_a_wipe_or_a_difference_makes_it_new():
    assert not kinds([write("Likes tea")], [WIPE], [write("Likes tea")])
    assert not kinds([write("Uses C"), write("Uses C++"), write("Has 2 cats"), write("Has 3 cats")])
    assert not kinds([write(None), write(None)])


def test_the_ledger_is_bounded():
    ledger = MemoryLedger()
    ledger.observe(memory_trace(session(memory=[write(str(n)) for n in range(MAX_REMEMBERED + 50)])), day(1))
    assert len(ledger.dump()["stored"]) == MAX_REMEMBERED


def misfiled(content, messages=(), entity_type="person", **more):
    return flags_for("misfiled_memory", messages, memory=[write(content, entity_type=entity_type, **more)])


@pytest.mark.parametrize(
    "name",
    ["Next Steps", "Key Takeaways", "## Pricing", "Machine Learning", "Implementation", "action items"],
)
def test_a_heading_is_no_person(name):
    [flag] = misfiled(name)
    assert flag.reason == f"It stored “{name}” as a person."
    assert not misfiled(name, entity_type="topic")


@pytest.mark.parametrize(
    "name",
    ["Ada Okafor", "Bill Page", "Clement", "王伟", "Leads the project", "Dana (Project Design)", "Dr. Li"],
)
def test_people_and_notes_about_them_are_well_filed(name):
    assert not misfiled(name, source="user")


def test_entities_from_its_own_replies_are_misfiled():
    talk = user("Name a poet.") + agent("Try Mary Oliver.")
    assert misfiled("Mary Oliver", source="assistant")
    assert misfiled("Mary Oliver", talk)[0].messages == (1,)
    assert not misfiled("Mary Oliver", user("I love Mary Oliver.") + agent("Mary Oliver is wonderful."))
    assert not misfiled("Suggested a poet", talk, entity_type=None, source="assistant")
