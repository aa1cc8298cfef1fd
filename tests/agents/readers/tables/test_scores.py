"""Scores and endings that come in files."""

import gzip
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.models import CustomScore, Session
from agents.readers.problems import BadInputError
from agents.readers.tables import scores as score_tables
from observability.scoring.reports import all_reports, write_csv
from tests.agents.readers.cases import (
    INSPECT_RUN,
    INSPECT_SAMPLE,
    OBSERVATIONS,
    as_bytes,
    observation,
    only,
    sessions,
    zipped,
)
from tests.support.cast import conversation, reply, scored, session, store, tool, user
from tests.support.importing import imported


def inspect_log(**values):
    scores = {name: {"value": value} for name, value in values.items()}
    return {"eval": INSPECT_RUN, "samples": [INSPECT_SAMPLE | {"scores": scores}]}


def langfuse_score(name, value, kind="NUMERIC", **fields):
    return {"name": name, "value": value, "dataType": kind, "traceId": "t1", "source": "API"} | fields


def langfuse_download(*scores):
    return {"trace": {"id": "t1", "name": "desk", "scores": list(scores)}, "observations": OBSERVATIONS}


def test_inspect_scores_count_as_in_its_metrics_and_all_stay_in_metadata():
    given = {"a": "C", "b": "I", "c": "P", "d": "N", "e": "Yes", "f": "0.25", "g": -2}
    given |= {"Rubric": {"tone": "C", "why": "Kind", "depth": None}, "list": [1], "big": 1e99, "x" * 101: 1}
    found = only(inspect_log(**given, unscored=float("nan")))
    assert found.scores == {"a": 1, "b": 0, "c": 0.5, "d": 0, "e": True, "f": 0.25, "g": -2, "rubric.tone": 1}
    assert found.metadata["scores"] == given | {"unscored": None}


def test_more_scores_than_a_session_takes_do_not_cost_it():
    assert len(only(inspect_log(tests={str(number): True for number in range(150)})).scores) == 100


def test_each_type_of_langfuse_score_is_read():
    download = langfuse_download(
        langfuse_score("Toxicity", 0),
        langfuse_score("solved", 0, "BOOLEAN", stringValue="False"),
        langfuse_score("tone", 3, "CATEGORICAL", stringValue="warm", configId="c1"),
        langfuse_score("qa", 0, "CATEGORICAL", stringValue="Pass"),
        langfuse_score("topic", 0, "CATEGORICAL", stringValue="billing"),
        langfuse_score("remark", 0, "TEXT", stringValue="5"),
        langfuse_score(None, 1),
        langfuse_score("odd", {"a": 1}),
        "only-an-id",
    )
    assert repr(only(download).scores) == repr({"toxicity": 0, "solved": False, "qa": True, "tone": 3})


def test_langfuse_scores_in_other_files_find_their_session():
    traces = tuple(
        observation("GENERATION", second, trace, input=trace, output="Hello", sessionId=named)
        for second, trace, named in ((1, "t1", "chat"), (2, "t2", "chat"), (3, "t3", None))
    )
    page = [
        langfuse_score("help", 0.5, timestamp="2026-03-06T00:00:00Z"),
        langfuse_score("help", 0.9, timestamp="2026-03-05T00:00:00Z"),
        langfuse_score("help", 1, traceId="t2"),
        langfuse_score("help", 0, traceId="not exported"),
    ]
    row = {"name": "csat", "value": 4, "data_type": "NUMERIC", "session_id": "chat", "source": "API"}
    found = sessions({"data": page, "meta": {}}, traces, (row,))
    assert {one.id: one.scores for one in found} == {"chat": {"help": 0.75, "csat": 4}, "t3": {}}


@pytest.mark.parametrize("shape", [{}, {"scenario_name": "tale"}, {"agent": "teller"}])
def test_an_ending_and_scores_that_mean_something_else_stay_in_metadata(shape):
    theirs = {"ending": "happily ever after", "scores": {"plot": 4, "tone": "warm"}}
    found = only({"messages": [user("Tell a story")], **shape, **theirs})
    assert (found.ending, found.scores) == (None, {"plot": 4})
    assert found.metadata.items() >= theirs.items()


def test_a_table_of_summaries_gives_endings_and_scores():
    first, second = sessions(
        "agent;outcomes;Ending;score:CSAT;Score: qa\na;A;Handed over;1,125;TRUE\na;B;resolved;-4,5;so-so\n"
    )
    assert (first.ending, first.scores, first.metadata) == ("handed_over", {"csat": 1.125, "qa": True}, {})
    assert (second.ending, second.scores) == (None, {"csat": -4.5})
    assert second.metadata == {"Ending": "resolved", "Score: qa": "so-so"}


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("file", "metadata"),
    [
        (inspect_log(csat=4), {}),
        (langfuse_download(langfuse_score("csat", 4)), {}),
        (session(id=None, scores={"csat": 4}), {"scores": {"csat": 4}}),
        ("agent,date,outcomes,score:csat\na,2026-03-05,A,4\n", {"score:csat": "4"}),
    ],
)
def test_a_session_stored_without_its_scores_gains_them_as_a_repeat(file, metadata):
    record = only(file).as_record()
    store(record | {"scores": {}, "metadata": record["metadata"] | metadata})
    assert imported(file).changes == {"unchanged": 1}
    assert list(CustomScore.objects.values_list("name", "value")) == [("csat", 4)]


def test_a_row_keeps_its_id_when_it_gains_an_ending_and_scores():
    assert only("agent,outcomes,ending,score:csat\na,A,done,4\n").id == only("agent,outcomes\na,A\n").id


@pytest.mark.django_db
def test_exports_import_as_repeats_and_their_endings_stay_ours():
    scored(
        session(0, ending="failed", scores={"csat": -1.234, "qa": False}),
        conversation(
            1, user("Get me a person"), *tool("transfer_to_human"), reply("I have transferred you.")
        ),
    )
    reports, table = list(all_reports(Session.objects.all())), io.StringIO()
    write_csv(reports, table, ["csat", "qa"])
    assert [one["result"]["ending"] for one in reports] == ["failed", "handed_over"]
    for export, endings in ((table.getvalue(), [None, None]), (tuple(reports), ["failed", None])):
        assert imported(export).changes == {"unchanged": 2}
        found = sessions(export)
        assert [one.scores for one in found] == [{"csat": -1.234, "qa": False}, {}]
        assert [(one.ending, one.metadata) for one in found] == [(ending, {}) for ending in endings]


def scores_in(table, agent="desk"):
    found = score_tables.read_scores(io.BytesIO(as_bytes(table)), "f", agent=agent, is_known="desk".__eq__)
    return [(one.id, one.name, repr(one.value), one.comment) for one in found]


@pytest.mark.parametrize(
    "table",
    [
        "id,csat,qa,comment\ns1,4.5,true,Très bien\ns2,,false,\ns3,-1,,\n",
        "Survey;;;\r\n\r\nSession ID;CSAT;QA;Notes\r\ns1;4,5;WAHR;Très bien\r\ns2;n/a;FALSE;\r\n;;;\r\n"
        "s3;−1;;\r\nAverage;1,75;;\r\n",
        "agent,id,name,value,comment,by\ndesk,s1,csat,4.5,Très bien,Ann\n,s1,qa,yes,Très bien,\n"
        "desk,s2,csat,,,\ndesk,s2,qa,Fail,,\ndesk,s3,csat,-100%,,\n",
        "id\tscore\tscore:csat\tscore:qa\tcomment\ns1\t9\t4.5\tTrue\tTrès bien\ns2\t9\t\tno\t\ns3\t9\t-1\t\t",
    ],
    ids=["wide", "spreadsheet", "long", "marked"],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_of_scores_reads_alike_however_it_is_laid_out_and_saved(table, encoding):
    saved = (table.replace("−", "-") if encoding == "cp1252" else table).encode(encoding)
    assert scores_in(saved) == [
        ("s1", "csat", "4.5", "Très bien"),
        ("s1", "qa", "True", "Très bien"),
        ("s2", "qa", "False", ""),
        ("s3", "csat", "-1.0", ""),
    ]


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("id,csat\ns1,4\ns2,4/5\n", r"f, line 3: csat: must be a number, true or false \(got 4/5\)$"),
        ("id,csat,day\ns1,4,05.03.2026\n", "line 2: day: must be a number.*remove it"),
        ("id;csat\ns1;1,234\n", "line 2: csat: in 1,234 the comma could mark decimals or thousands"),
        ("id,csat\ns1,4,5\n", "line 2: has more cells than the header"),
        ("id,csat,qa\n,4,true\n", "^f, line 2: id: is required$"),
        ("id,csat\n1.23457E+11,4\n", "line 2: id: a spreadsheet rounded it"),
        ("id,name,value\ns1,,4\n", "line 2: name: is required"),
        ("agent,id,csat\ndsek,s1,4\n", "line 2: agent: the fleet has none named dsek"),
        ("id,csat,CSAT\ns1,4,5\n", "line 1: CSAT: heads two columns"),
        ("ticket,csat\ns1,4\n", "not a table with a column named id"),
        ("id,comment\ns1,Good\n", "needs columns named name and value"),
        ("id,csat\ns1,\n", "has no scores"),
        (zipped({"xl/workbook.xml": {}}), "save the sheet as CSV"),
        (gzip.compress(b"id,csat\ns1,4\n", mtime=0)[:-4], "damaged|not a table"),
    ],
    ids=range(14),
)
def test_a_doubtful_table_of_scores_is_refused_with_the_cause(table, problem):
    with pytest.raises(BadInputError, match=problem):
        scores_in(table)


@pytest.mark.parametrize("table", ["id,a,b\ns1,1,2\ns2,3,\n", "id,a\ns1,\ns2,\ns3,\ns4,1\n"])
def test_too_many_scores_are_refused_and_not_cut_short(table, monkeypatch):
    monkeypatch.setattr(score_tables, "MAX_SCORES_A_FILE", 2)
    with pytest.raises(BadInputError, match="split it"):
        scores_in(table)


@given(st.text('ab1209,;."\n\r\t/%-+−:e \0', max_size=40))
def test_no_rows_crash_the_reader_of_scores(rows):
    with suppress(BadInputError):
        scores_in(f"id,csat,qa\n{rows}")
