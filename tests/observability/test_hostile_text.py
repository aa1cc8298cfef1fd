"""What an agent writes stays text, wherever it is shown."""

import csv
import io
import logging
import re
import sys
from datetime import timedelta
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from time_machine import travel
from typer.testing import CliRunner

from observability.cli.main import app
from observability.cli.sessions import export_reports
from tests.support.cast import MARCH, session
from tests.support.furnished import furnish
from tests.support.hostile import NAME, TEXT
from tests.support.pages import crawl
from tests.support.routes import every_route

CONTROL = re.compile("[\x1b\x07\x9b\u202e]")


class Markup(HTMLParser):
    """Fails on anything that runs or fetches, and on any element or attribute of the agent's making."""

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        assert tag not in ("img", "evil", "iframe", "style"), self.get_starttag_text()
        assert not any(name.startswith(("on", "hx-on", "evil")) for name in given), self.get_starttag_text()
        assert "javascript:" not in (given.get("href") or "")[:20], self.get_starttag_text()
        if tag == "script":
            assert given.get("src", "").startswith("/static/") or given["type"] == "application/json"


def check_markdown(text):
    assert not CONTROL.search(text)
    shown = MarkdownIt("commonmark").enable("table").render(text)
    Markup().feed(shown)
    assert 'href="http://127.0.0.1:9' not in shown
    assert "<h1>Forged" not in shown


def check_csv(text):
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    assert any("cmd" in cell for cell in cells)
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


@pytest.fixture(scope="module")
def objects(module_db):
    with travel(MARCH + timedelta(days=12)):  # Or the report links to every week since then.
        yield furnish(NAME, TEXT)


def without_values(address):
    """A viewer is let in by route, so of addresses that differ only in a filter's values, one will do."""
    return re.sub(r"(?<!format)=[^&]*", "", address)


@pytest.mark.django_db
@pytest.mark.parametrize(("who", "key"), [("admin", str), ("viewer", without_values)])
def test_no_link_is_dead_and_no_page_export_or_header_is_taken_over(request, objects, who, key):
    client = request.getfixturevalue(who)
    pages = crawl(client, key)
    assert [path for path, response in pages.items() if response.status_code != 200] == []
    pages |= {
        address: client.get(address, follow=True)
        for route in every_route()
        if route.is_page and (address := route.address(objects)) not in pages
    }
    exports = [path for path, response in pages.items() if 'href="?format=markdown"' in response.text]
    pages |= {f"{path} as Markdown": client.get(path, {"format": "markdown"}) for path in exports}
    pages["the ways to connect"] = client.post("/connect/", {"agent": NAME})
    checks = {
        "text/html": lambda text: Markup().feed(text),
        "text/markdown": check_markdown,
        "text/csv": check_csv,
    }
    reached = set()
    for path, response in pages.items():
        kind = response["Content-Type"].partition(";")[0]
        assert all(value.isascii() and value.isprintable() for value in response.headers.values()), path
        if "evil" in response.text:
            reached.add(kind)
            if kind != "text/plain":
                checks[kind](response.text)
    assert reached >= set(checks)
    assert sum("&lt;evil" in response.text for response in pages.values()) > 40


@pytest.mark.django_db
def test_an_export_is_whole_in_a_file_and_inert_on_a_terminal(objects, capsys, monkeypatch):
    export_reports(None, "csv")
    check_csv(in_a_file := capsys.readouterr().out)
    assert "\x1b" in in_a_file
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for file_format in ("csv", "jsonl"):
        export_reports(None, file_format)
        assert not CONTROL.search(capsys.readouterr().out)


def test_a_report_cannot_drive_the_terminal_or_forge_a_line(onmission):
    sent = onmission.write(
        "in.jsonl", session(0, TEXT, agent=NAME, id=NAME), {"agent": NAME, "summary": TEXT}
    )
    listed = onmission.write("directives.txt", "Refund late orders")
    shown = CliRunner().invoke(app, ["check", str(sent), "--directives", str(listed)], color=True).output
    assert "evil" in shown
    assert not CONTROL.search(shown)
    assert "\n# Forged" not in shown


def test_a_log_line_cannot_be_forged_even_from_a_traceback():
    (handler,) = [one for one in logging.getLogger().handlers if one.name == "stderr"]
    failure = (ValueError, ValueError(TEXT), None)
    written = handler.format(logging.LogRecord("x", logging.ERROR, "", 0, "Of %s", (NAME,), failure))
    assert written.count("Forged") == 2
    assert not CONTROL.search(written)
    assert all(line.startswith("    ") for line in written.splitlines()[1:])
