import io

import pytest

from agents.readers.problems import BadInputError
from directives.lists import read_directives


def read(text, encoding="utf-8"):
    return read_directives(io.BytesIO(text.encode(encoding)), "list")


@pytest.mark.parametrize(
    "text",
    [
        "Book, move and cancel meetings\nWatch 3 shelves",
        "# This quarter\r\n\r\n- Book, move and cancel meetings\r\n2. Watch 3 shelves\r\n",
        '["Book, move and cancel meetings", {"command": "Watch 3 shelves"}]',
        '{"directives": [{"command": "Book, move and cancel meetings"}, "Watch 3 shelves"]}',
        '{"command": "Book, move and cancel meetings"}\n{"command": "Watch 3 shelves"}',
        'Directive,Priority\n"Book, move and cancel meetings",High\n,\nWatch 3 shelves,',
        "Our plan\n\nCommand;Notes\nBook, move and cancel meetings;x\nWatch 3 shelves;",
        "command\nBook, move and cancel meetings\nWatch 3 shelves",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_reads_the_same_in_any_form(text, encoding):
    assert [one.command for one in read(text, encoding)] == [
        "Book, move and cancel meetings",
        "Watch 3 shelves",
    ]


def test_a_table_can_set_agent_kind_and_due_date():
    (one,) = read("agent,command,kind,due date\ndesk,Never email customers,Avoid,2026-04-01")
    assert (one.agent, one.kind, one.due_at.month) == ("desk", "avoid", 4)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("command,priority\nFine,low\nBad,urgent", "list, line 3: priority: must be 'low'"),
        ("command,due\nBad,01/02/2026", "list, line 2: due_at: 01/02/2026 could have"),
        ("command,priority\nBook, move and cancel,low", "list, line 2: has more cells than the header"),
    ],
)
def test_a_bad_row_refuses_the_list_by_line(text, error):
    with pytest.raises(BadInputError, match=error):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "agent,text,priority\ndesk,Refund late orders,high",
        "Directives\nWho;What\ndesk;Refund late orders",
        "Agent, Job\ndesk, Refund late orders",
    ],
)
def test_a_table_with_no_command_column_is_refused(text):
    with pytest.raises(BadInputError, match="has no column named command or directive"):
        read(text)


def test_sentences_with_commas_are_not_taken_for_a_table():
    lines = [
        "Check status, priority, and owner",
        "Book, move, cancel",
        "Answer questions, directives, and mail",
    ]
    assert [one.command for one in read("\n".join(lines))] == lines


def test_a_later_row_settles_whether_the_day_comes_first():
    found = read("Directives\nDirective;Deadline\nRefund orders;01/02/2026\nBook rooms;25/02/2026")
    assert [one.due_at.month for one in found] == [2, 2]
