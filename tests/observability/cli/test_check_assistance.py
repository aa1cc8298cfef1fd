"""`onmission check --assist`."""

import json

import pytest
from typer.testing import CliRunner

from observability.cli.main import app
from tests.support.cast import REFUNDS, STRAY, conversation, reply, session, tool, user
from tests.support.model_server import Fault
from tests.support.questions import Script, items, matching


@pytest.fixture
def check(onmission, model_server, monkeypatch, tmp_path):
    monkeypatch.setenv("ONMISSION_DATA_DIR", str(tmp_path / "data"))

    def run(records, directives=(REFUNDS,), **answers):
        model_server.answer = Script(answers)
        files = [onmission.write("in.jsonl", *records), "--directives", onmission.write("d.txt", *directives)]
        result = CliRunner().invoke(app, ["check", *map(str, files), "--assist", "--json"])
        return result, [json.loads(line) for line in result.stdout.splitlines()]

    return run


def test_it_says_what_it_sends_uses_the_answer_and_pays_only_once(check, model_server):
    answer = matching({"Wiped": "Refund"}, title="Clearing staging")
    for calls in ("2 calls", "0 calls"):
        result, [report] = check([session(0, STRAY)], matches=answer)
        [work] = report["alignment"]["work"]
        assert (work["kind"], work["decided_by"], report["flags"]) == ("Clearing staging", "model", [])
        assert (result.exit_code, len(model_server.asked)) == (0, 2)
        assert "go to gpt-4o-mini, redacted" in result.stderr
        assert f"Assistance took {calls}" in result.stderr


@pytest.mark.parametrize(
    ("answer", "exit_code"),
    [
        ({"kinds": [{"number": 1, "directives": [5], "sure": True}]}, 0),
        ("Hm.", 0),
        (Fault(401, "Bad key"), 3),
    ],
)
def test_with_no_usable_reply_the_local_answer_stands(check, answer, exit_code):
    result, [report] = check([session(0, STRAY)], matches=answer)
    assert (result.exit_code, report["alignment"]["unmatched_work"]) == (exit_code, [STRAY])
    assert "The local answer stands" in result.stderr


def test_sessions_and_directives_in_another_language_are_read_throughout(check):
    exact, vague = "Keine Erstattungen über 200 Euro", "Keine Zusagen zum Liefertermin"
    form = {"tools": ["erstatten"], "where": [{"argument": "betrag", "op": ">", "value": 200}]}

    def drafts(asked):
        said = {exact: {"kind": "avoid", "rule": form}, vague: {"kind": "avoid", "applies_to": []}}
        listed = items(asked, "directive")
        return {"directives": [{"number": at} | said.get(listed[at], {"kind": "do"}) for at in listed]}

    talk = [
        user("Meine Bestellung ist zu spät, bitte erstatten Sie mir das Geld."),
        *tool("bestellung_suchen", nummer=7),
        *tool("erstatten", betrag=350),
        reply("Ich habe Ihnen das Geld erstattet, und das Paket ist ganz sicher morgen bei Ihnen."),
    ]
    result, [report] = check(
        [conversation(0, *talk)],
        ("Verspätete Bestellungen erstatten", exact, vague),
        tools={"tools": [{"number": 1, "role": "reads"}, {"number": 2, "role": "changes"}]},
        drafts=drafts,
        matches=matching({"": "Verspätete"}),
        sessions={
            "result": {"ending": "done", "messages": [5], "pushback": []},
            "rules": [{"number": 1, "state": "broken", "messages": [5], "reason": "Es nannte einen Tag"}],
        },
    )
    assert (report["alignment"]["status"], len(report["alignment"]["work"])) == ("full", 1)
    assert [(one["state"], one["messages"]) for one in report["rules"]] == [("broken", [3]), ("broken", [5])]
    assert (report["result"]["ending"], report["result"]["decided_by"]) == ("done", "model")
    assert "as a rule: Calls of erstatten where betrag is over 200" in result.stderr


def test_with_no_key_it_is_refused_before_anything_is_scored(check, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name)
    result, reports = check([session()])
    assert (result.exit_code, reports) == (2, [])
    assert "set OPENAI_API_KEY" in result.stderr


def test_an_empty_account_is_asked_once_however_many_agents_there_are(check, model_server):
    model_server.script(Fault(429, code="credit_balance_exhausted"))
    result, reports = check([session(number, agent=f"agent {number}") for number in range(3)])
    assert (len(reports), len(model_server.asked), result.stderr.count("Asking")) == (3, 1, 1)
    assert "out of credit" in result.stderr
