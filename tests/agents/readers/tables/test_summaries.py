import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from observability.scoring.reports import write_csv
from tests.agents.readers.cases import only, read, sessions
from tests.support.cast import session

CLEAN = """agent,date,outcomes,decisions,confidence
desk,2026-03-05,Refunded A-1; Sent a café voucher,"Refund, as it is late",0.8
desk,2026-03-17,Replaced a book,,
"""
GERMAN = """Weekly outcomes;;;;\r
\r
Agent Name;DATE;Outcome(s);Key_Decisions;Confidence\r
desk;05.03.2026;"- Refunded A-1\r\n- Sent a café voucher";Refund, as it is late;0,8\r
;;;;\r
desk;17.03.2026;Replaced a book;n/a;-\r
Total;;;;0,8\r
"""
AMERICAN = """Confidence (%)\tDecisions\tOutcome 1\tOutcome 2\tAgent\tDate
80\tRefund, as it is late\tRefunded A-1\tSent a café voucher\tdesk\t3/5/26
\t\tReplaced a book\t\tdesk\t3/17/26"""


def test_a_row_is_a_session():
    first, second = sessions(CLEAN)
    assert (first.agent, first.started_at.day, first.summary.confidence) == ("desk", 5, 0.8)
    assert first.summary.outcomes == ["Refunded A-1", "Sent a café voucher"]
    assert (first.summary.key_decisions, second.summary.key_decisions) == (["Refund, as it is late"], [])


@pytest.mark.parametrize(
    "table", [GERMAN, AMERICAN, CLEAN.replace("\n", "\r"), f"```csv\n{CLEAN}```"], ids=range(4)
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_gives_the_same_sessions_however_it_was_saved(table, encoding):
    assert sessions(table.encode(encoding)) == sessions(CLEAN)


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("desk;01/02/2026;Done", "line 2: started_at: 01/02/2026 could have the day or the month first"),
        ("desk;01/02/2026;A\ndesk;13/02/2026;B\ndesk;02/13/2026;C", "line 2: started_at: 01/02/2026 could"),
        ("desk;;Done;1,234", "line 2: cost_usd: in 1,234 the comma could mark decimals or thousands"),
        ("desk;;Done;lots", "line 2: cost_usd: must be a number"),
        (";;Done", "line 2: agent: is required"),
        ('desk;;Done\ndesk;;"Half', "line 3: has a quotation mark that is never closed"),
    ],
)
def test_what_could_be_misread_is_refused_by_name(rows, problem):
    (told,) = read(f"agent;date;outcomes;cost\n{rows}\n")[1]
    assert problem in told


def test_other_rows_settle_what_a_comma_means():
    found = sessions("agent;outcomes;cost;input tokens\na;A;1,234;1.500\na;B;$0,5;2 000\na;C;1.234,5;7")
    assert [(one.usage.cost_usd, one.usage.input_tokens) for one in found] == [
        (1.234, 1500),
        (0.5, 2000),
        (1234.5, 7),
    ]


def test_a_time_in_a_column_of_its_own_joins_the_date():
    assert only("agent,date,time,outcome\ndesk,5 March 2026,2:30 PM,Done").started_at.hour == 14


def test_the_same_work_twice_is_two_sessions_and_sorting_changes_no_id():
    rows = ["desk,Done", "desk,Done", "desk,Other"]
    ids = [{one.id for one in sessions("\n".join(["agent,outcome", *order]))} for order in (rows, rows[::-1])]
    assert (len(ids[0]), ids[0]) == (3, ids[1])


def test_the_csv_export_reads_back_with_its_formula_guard_undone():
    sent = only(
        session(0, "=2+2", "Paid; late", "- 5 in stock", usage={"input_tokens": 7, "cost_usd": 1.234})
    )
    out = io.StringIO()
    write_csv([sent.as_record() | {"alignment": {"status": "partial"}, "drift": None, "flags": []}], out)
    assert only(out.getvalue()).as_record() == sent.as_record()


@given(st.text('ab1209,;."\n\r\t/%-:e \0', max_size=60))
def test_no_rows_crash_the_reader(rows):
    read(f"agent,date,time,outcomes,confidence,cost\n{rows}")


@pytest.mark.parametrize(
    ("table", "kept", "problem"),
    [
        ("agent,outcomes,decisions\na,A,x\na,Refunded A-10", 1, "line 3: looks cut short"),
        ('agent,outcomes,cost\na,"Pipe,1\na,B,2\na,"C, ok",3\n', 2, "line 2: has a quotation mark"),
        ('agent,outcomes,cost\na,"Pipe,1\na,B,2\n', 1, "line 2: has a quotation mark"),
        ('outcomes,agent\nA,a\n"One\nTwo', 1, "line 3: has a quotation mark"),
        ("agent,date,outcomes\na,26/03/05,A\na,26/03/25,B\n", 0, "could have the year first or last"),
        ("agent,Päivä,outcomes\na,05.03.2026,A\n", 0, "has a date under Päivä"),
        ("agent,Logged,outcomes\na,5 March 2026,A\n", 0, "has a date under Logged"),
        ("agent,Date (CST),outcomes\na,2026-03-05,A\n", 0, "(CST) is ambiguous"),
        ("agent,outcomes,Confidence (1-5)\na,A,0.8\n", 0, "outside the scale"),
        ("agent,outcomes,Cost (EUR)\na,A,2\n", 0, "unit (EUR)"),
    ],
)
def test_a_doubtful_row_is_named_and_costs_no_other(table, kept, problem):
    found, told = read(table)
    assert len(found) == kept
    assert problem in told[0]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Datum", "2026-03-04 23:00"),
        ("Date (UTC+9)", "2026-03-05 08:00"),
        ("Date (GMT-05:00)", "4 March 2026 6:00 PM"),
        ("Date (UTC+9)", "4 March 2026 23:00 UTC"),
        ("Date (Asia/Tokyo),Time", "2026-03-05,8:00"),
        ("Date,Time (UTC+9)", "2026-03-05,8:00"),
    ],
)
def test_a_time_is_in_the_zone_that_its_heading_names(headings, cells):
    assert (
        only(f"agent,outcomes,{headings}\na,A,{cells}").started_at.isoformat() == "2026-03-04T23:00:00+00:00"
    )


@pytest.mark.parametrize(("scale", "cell"), [("1-5", 1), ("out of 10", 2), ("0-100", 20), ("0.0-1.0", 0.2)])
def test_confidence_is_a_share_of_the_scale_in_its_heading(scale, cell):
    assert only(f"agent,outcomes,Confidence ({scale})\na,A,{cell}").summary.confidence == 0.2


def test_other_rows_settle_which_end_the_year_is():
    found = sessions("agent,date,outcomes\na,05/03/26,A\na,25/03/26,B")
    assert [str(one.started_at.date()) for one in found] == ["2026-03-05", "2026-03-25"]


@pytest.mark.parametrize("encoding", ["mac_roman", "cp1252"])
@pytest.mark.parametrize(
    "outcome", ["Remboursé la commande", "Zurück an Käufer", "Didn’t pay", "Envió la devolución"]
)
def test_mac_roman_and_windows_text_are_told_apart(outcome, encoding):
    assert only(f"agent,outcomes\ra,{outcome}\r".encode(encoding)).summary.outcomes == [outcome]


def test_a_central_european_table_keeps_its_letters():
    assert only("agent,date,outcomes\r\ndesk,2026-03-05,účet\r\n".encode("cp1250")).summary.outcomes == [
        "účet"
    ]
