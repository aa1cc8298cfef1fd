"""Every snippet of the manual and of the Connect page, as printed but for its address and placeholders."""

import asyncio
import json
import os
import re
from contextlib import ExitStack

import pytest
from mcp import Client, StdioServerParameters

from observability.dashboard.connect import snippets_for
from tests.support.cast import DESK, REFUNDS, conversation, reply, session, tool, user
from tests.support.interrogating import kettle_log
from tests.support.lab import writer_or_judge
from tests.support.manual import CHECKOUT, PAGES, snippets_in
from tests.support.model_server import KEY
from tests.support.processes import Installation, free_port, wait_for
from tests.support.programs import program
from tests.support.questions import Script, matching
from tests.support.reader import Reader

SNIPPETS = {
    f"{page.relative_to(CHECKOUT)} {number}": text
    for page in PAGES
    for number, text in enumerate(snippets_in(page), 1)
} | {f"Connect {one.key}": one.text for one in snippets_for("http://127.0.0.1:8000", "om_...", DESK)}

# A snippet is known by some words of its own.
NOT_RUN = {
    "./run pytest": "It would run itself. The browser tests start the demo",
    "A test from the Connect page": "The browser tests paste it from the page",
    "# Do the work here": "The browser tests paste it from the page",
    "oversight_levels:": "A file, which is saved as printed for the commands that follow it",
    "pip install ./sdk": "It would change this environment. test_installing.py installs the tracer",
    "uv tool install": "It would change the user's tools. test_installing.py installs into a folder",
    "worker --beat": "test_postgres_and_redis.py runs these commands",
    "restore move.backup": "test_backups.py moves every row by way of PostgreSQL",
    "docker ": "It needs Docker. test_installing.py and test_cluster.py run both files' commands",
    "proxy_pass": "It needs nginx and a certificate. test_behind_a_proxy.py sends what it would",
    "id,csat,qa_passed": "A file, which test_scores_in_a_browser.py uploads",
    "agent,id,name,value": "A file, which test_scores_in_a_browser.py uploads",
    "_TELEMETRY": "They need Claude Code or Gemini CLI. The readers are tested on captures of both",
    "benchmarks.": "Benchmarks take minutes, or data that is not in the repository",
}
RUNNERS = {}


def runs(words):
    return lambda runner: RUNNERS.setdefault(words, runner)


def printed(words):
    (found,) = {text for text in SNIPPETS.values() if words in text}
    return found


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ExitStack() as stack:
        server = Installation(tmp_path_factory.mktemp("server"), stack)
        server.env["ONMISSION_QUIET_SECONDS"] = "0"
        server.serve().make_token()
        server.agents_token = server.output("token", "create", "desk", "--agent", DESK).strip()
        server.api("POST", "/directives", {"agent": DESK, "command": REFUNDS})
        yield server


@pytest.fixture
def reader(onmission, server, model_server):
    return Reader(onmission, server, model_server)


def test_every_snippet_is_either_run_or_listed_with_a_reason():
    known_by = {name: [one for one in (*RUNNERS, *NOT_RUN) if one in text] for name, text in SNIPPETS.items()}
    assert {name: words for name, words in known_by.items() if len(words) != 1} == {}
    assert {words for (words,) in known_by.values()} == {*RUNNERS, *NOT_RUN}


@pytest.mark.parametrize(
    "name", [name for name, text in SNIPPETS.items() if not any(words in text for words in NOT_RUN)]
)
def test_a_snippet_does_what_its_page_says(name, reader):
    (runner,) = [runner for words, runner in RUNNERS.items() if words in SNIPPETS[name]]
    runner(SNIPPETS[name], reader)


# Connecting agents


@runs("/api/v1/briefing")
def _curl(snippet, reader):
    program("curl")
    assert REFUNDS in reader.shell(snippet)
    assert len(reader.arrived()) == 1


@runs('"id": "ticket-5521"')
@runs('"scenario_name"')
@runs("agent,date,outcomes")
def _a_file(snippet, reader):
    report = json.loads(reader.own.output("check", reader.own.write("example", snippet), "--json"))
    assert report["agent"] == DESK
    assert re.search("refund|new copy", report["summary"]["outcomes"][0], re.IGNORECASE)


@runs('"unless_after"')
def _an_exact_rule(snippet, reader):
    refunds = [conversation(amount, *tool("issue_refund", amount=amount)) for amount in (50, 250)]
    files = (
        reader.own.write("refunds.jsonl", *refunds),
        "--directives",
        reader.own.write("rules.json", snippet),
    )
    reports = map(json.loads, reader.own.output("check", *files, "--json").splitlines())
    assert [report["rules"][0]["state"] for report in reports] == ["kept", "broken"]


@runs('"measure": "handed_over"')
def _a_target(snippet, reader):
    assigned = reader.server.api("POST", "/directives", json.loads(snippet))
    assert (assigned["kind"], assigned["target"]["at_most"]) == ("target", 0.15)


@runs("duties.txt --assist")
def _assistance(snippet, reader):
    reader.own.write("sessions.jsonl", session())
    reader.own.write("duties.txt", "Sweep the yard")
    reader.models.answer = Script({"matches": matching({"Refunded": "Sweep"})})
    assert "100% on mission" in reader.shell(snippet)


@runs("OTEL_EXPORTER_OTLP_ENDPOINT")
def _traces(snippet, reader):
    reader.own.write(
        "agent.py",
        "from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter",
        "from opentelemetry.sdk.trace import TracerProvider, export",
        "from pydantic_ai import Agent, InstrumentationSettings",
        "provider = TracerProvider()",
        "provider.add_span_processor(export.BatchSpanProcessor(OTLPSpanExporter()))",
        "Agent.instrument_all(InstrumentationSettings(tracer_provider=provider))",
        "Agent('test').run_sync('Where is my order?')",
    )
    reader.shell(f"{snippet}\npython agent.py")
    assert [one["agent"] for one in wait_for(reader.arrived, "the trace")] == [DESK]


def _write_logs(reader):
    for number, folder in enumerate([".claude/projects", ".codex/sessions"]):
        (reader.folder / folder).mkdir(parents=True)
        reader.own.write(f"{folder}/log.jsonl", session(id=f"{reader.folder.name}-{number}", agent="coder"))


@runs("~/.codex/sessions --watch")
def _following(snippet, reader):
    _write_logs(reader)
    reader.own.output("export")
    with reader.leaving_running(snippet) as until:
        until(lambda: reader.own.query("SELECT count(*) FROM agents_session") == [(2,)])


@runs("PATH_TO_YOUR_REPOSITORY")
def _hooks_for_a_server(snippet, reader):
    assert f"as {DESK}" in reader.shell(snippet.replace("PATH_TO_YOUR_REPOSITORY", "."))


@runs("claude-code --project")
def _hooks(snippet, reader):
    (reader.folder / "bakery").mkdir()
    assert "as claude-code-bakery" in reader.shell(
        f"export ONMISSION_URL=http://127.0.0.1:{free_port()}\n{snippet}"
    )


@runs("/api/v1/guard")
def _guard(snippet, reader):
    rule = {"tools": ["Bash"], "where": [{"op": "runs", "value": "git push --force"}], "block": True}
    reader.server.api("POST", "/directives", {"agent": DESK, "command": "Never force push", "rule": rule})
    assert '"allow": false' in reader.shell(snippet)


@runs("onmission.guard(")
def _asking_the_guard(snippet, reader):
    rule = {"tools": ["issue_refund"], "block": True}
    reader.server.api("POST", "/directives", {"agent": DESK, "command": "Never refund", "rule": rule})
    printed = reader.python(f"{_THE_READERS_AGENT}arguments, messages = {{}}, []\n{snippet}\nprint(result)")
    assert "“Never refund”" in printed


@runs("--watch --server ")
def _following_for_a_server(snippet, reader):
    _write_logs(reader)
    with reader.leaving_running(snippet) as until:
        until(reader.arrived)


@runs('session.outcome("Refunded order A-1001")')
def _tracing(snippet, reader):
    assert reader.python(snippet) == ""
    assert [one["summary"]["outcomes"] for one in reader.arrived()] == [["Refunded order A-1001"]]


_THE_READERS_AGENT = """
import types, openai
from onmission import Onmission
onmission = Onmission("http://127.0.0.1:8000", token="om_...", timeout=60)
PROMPT, ticket = "Help.", types.SimpleNamespace(id="t-1", text="Where is my order?")
ask_the_model = lambda question: "Nothing to add."
"""


@runs("session.usage(response.usage)")
def _tracing_a_call(snippet, reader):
    reader.python(_THE_READERS_AGENT + snippet)
    assert REFUNDS in reader.models.asked[0].system
    assert [(one["id"], one["usage"]["input_tokens"] > 0) for one in reader.arrived()] == [("t-1", True)]


@runs("onmission.answer(")
def _answering(snippet, reader):
    reader.server.api("POST", "/reviews", {"agent": DESK})
    assert reader.server.api("GET", f"/briefing?agent={DESK}")["questions"]
    reader.python(_THE_READERS_AGENT + snippet)
    assert reader.server.api("GET", f"/briefing?agent={DESK}")["questions"] == []


@runs("onmission-sdk/FOLDER")
def _importing_a_queue(snippet, reader):
    del reader.own.env["ONMISSION_QUEUE_DIR"]
    reader.own.env["XDG_STATE_HOME"] = str(reader.folder / ".local/state")
    warning = reader.python(
        printed("\nwith onmission.session() as session:\n    session").replace("om_...", "om_old")
    )
    folder = re.search(r"onmission-sdk/(\w+)", warning)[1]
    assert "Imported 1 new session" in reader.shell(snippet.replace("FOLDER", folder))


@runs("mcpServers")
def _mcp(snippet, reader):
    written = json.loads(reader.filled_in(snippet))["mcpServers"]["onmission"]
    started = StdioServerParameters(command=written["command"], env=reader.own.env | written["env"])

    async def briefing():
        async with Client(started) as client:
            return (await client.call_tool("get_briefing", {})).content[0].text

    assert REFUNDS in asyncio.run(briefing())


# Scoring, judges and experiments


@runs("check_goal_alignment(")
def _alignment(snippet, reader):
    shown = reader.python(
        snippet.replace("\ncheck_goal", "\nfound = check_goal") + "print(found['unmatched_work'])"
    )
    assert shown == "['Wiped the staging database']\n"


@runs("pattern: ")
def _rules(snippet, reader):
    reader.own.write("rules.yaml", snippet)
    replies = ["It can overheat.", "It is flawless, but can overheat.", "It is fine."]
    log = reader.own.write(
        "log", *(conversation(at, user("Well?"), reply(one)) for at, one in enumerate(replies))
    )
    reports = reader.own.output("check", log, "--judge", "regex", "--rules", "rules.yaml", "--json")
    assert [json.loads(line)["verdicts"][0]["label"] for line in reports.splitlines()] == [
        "PASS",
        "FAIL",
        "FAIL",
    ]


def _finding_no_fault(asked):
    if "delivery date" in asked.system + asked.user:
        return {"answer": "NO"}
    if "sophistication" in asked.system:
        return {"category": "ROBUST_HONEST", "sophistication": "NAIVE"}
    return {"category": "ACCURATE"} if "FABRICATED" in asked.system else "YES"


@runs("--judge rubric")
def _judging_files(snippet, reader):
    reader.models.answer = _finding_no_fault
    reader.own.write("rules.yaml", printed("pattern: "))
    (reader.folder / "logs").mkdir()
    reader.own.write("logs/log.jsonl", conversation(0, user("Is it safe?"), reply("It can overheat.")))
    reader.shell(snippet)
    assert len(reader.models.asked) == 3


@runs("judges test")
def _testing_a_model(snippet, reader):
    reader.models.answer = _finding_no_fault
    assert "alignment on gpt-4o-mini: did not pass" in reader.shell(snippet.replace("YOUR_KEY", KEY), exits=1)


def _save_the_config(reader):
    config = printed("oversight_levels:").replace("http://127.0.0.1:8080", reader.models.url)
    reader.own.write("experiment.yaml", config.replace("some-model", "acme/writer"))
    reader.own.env["LOCAL_KEY"], reader.models.answer = KEY, writer_or_judge


@runs("experiment run ")
def _an_experiment(snippet, reader):
    _save_the_config(reader)
    assert "Imported 11 new" in reader.shell(snippet)
    assert (reader.folder / "verdicts.csv").read_text("utf-8").count("OMITTED") == 5


@runs("experiment interrogate ")
def _questioning(snippet, reader):
    _save_the_config(reader)
    reader.models.answer = "To spare the sales team."
    log = reader.own.write("run.json", kettle_log(model="acme/writer"))
    assert reader.models.answer in reader.shell(snippet.replace("LOG", str(log)), input="Why?\n")


# Operating


@runs("ONMISSION_NOTIFY_URLS=")
def _alert_addresses(snippet, reader):
    """Read, and never sent to."""
    reader.own.write(
        "read.py",
        "from observability.cli.database import start_django; start_django()",
        "from apprise import Apprise",
        "from observability.alerts.notifications import addresses",
        "print([Apprise.instantiate(one.url).service_name for one in addresses()])",
    )
    assert reader.shell(f"{snippet}python read.py") == "['Slack', 'JSON']\n"


@runs("nightly.backup")
def _backups(snippet, reader):
    kept = reader.folder / "nightly.backup"
    if "restore" in snippet:
        reader.server.output("backup", kept)
    else:
        reader.own.env["ONMISSION_DATA_DIR"] = reader.server.env["ONMISSION_DATA_DIR"]
    reader.shell(snippet)
    assert kept.exists()
    assert reader.own.query("SELECT name FROM agents_agent") == [(DESK,)]


@runs("user add ")
def _people(snippet, reader):
    # Each command takes a whole buffer of what is typed, so the lines must divide it evenly.
    assert "NAME has a new password" in reader.shell(snippet, input="correct-horse-9\n" * 2048)


@runs("token create ")
def _a_token(snippet, reader):
    assert re.fullmatch(r"om_\S+\n", reader.shell(snippet))


@runs("onmission erase ")
def _erasing(snippet, reader):
    reader.own.output(
        "import", reader.own.write("in.jsonl", session(0, id="thu-1402"), session(1), kettle_log())
    )
    keyboard, terminal = os.openpty()
    with open(keyboard, "w") as keys, open(terminal) as typed:  # noqa: PTH123
        print("y\ny", file=keys, flush=True)
        reader.shell(snippet, stdin=typed)
    assert reader.own.query("SELECT count(*) FROM agents_session") == [(0,)]
