"""The manual against itself and against the source. processes/test_manual.py runs its snippets."""

import re
from urllib.parse import urlsplit

from typer.main import get_command

from observability.analysis.flags import KINDS
from observability.cli.main import app
from observability.config import JudgeSettings, ServerSettings
from tests.support.manual import CHECKOUT, PAGES, README, anchors_in, code_in, links_in

SOURCE = ("agents", "directives", "observability", "sdk/src")
REFERENCE = CHECKOUT / "docs/reference.md"


def local_links(page):
    for link in map(urlsplit, links_in(page)):
        if not link.scheme:
            yield (page.parent / link.path).resolve() if link.path else page.resolve(), link.fragment


def settings_named_in(paths):
    return {name for path in paths for name in re.findall(r"ONMISSION_[A-Z_]+", path.read_text("utf-8"))}


def commands_under(group, *words):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_under(command, *words, name)
        else:
            yield " ".join([*words, name]), command


def test_every_link_leads_to_a_file_and_every_anchor_to_a_heading():
    dead = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in anchors_in(target))
    ]
    assert dead == []


def test_the_readme_links_to_every_page():
    pages = {page.resolve() for page in CHECKOUT.glob("docs/*.md")}
    assert pages - {target for target, _ in local_links(README)} == set()


def test_the_source_files_that_it_names_exist():
    is_path = re.compile(r"(agents|benchmarks|directives|observability|sdk|tests)/[\w./]*").fullmatch
    named = {code for page in PAGES for code in code_in(page) if is_path(code)}
    assert {path for path in named if not (CHECKOUT / path).exists()} == set()


def test_the_settings_that_the_source_reads_are_those_that_operating_lists():
    read = settings_named_in(path for folder in SOURCE for path in (CHECKOUT / folder).rglob("*.py"))
    read.remove("ONMISSION_JUDGE_")  # A prefix.
    for group in (ServerSettings, JudgeSettings):
        read |= {group.model_config["env_prefix"] + name.upper() for name in group.model_fields}
    assert read == settings_named_in([CHECKOUT / "docs/operating.md"])


def test_the_help_that_the_reference_points_to_explains_every_command_and_option():
    commands = dict(commands_under(get_command(app)))
    assert "connect claude-code" in commands
    parts = [(name, part) for name, command in commands.items() for part in (command, *command.params)]
    assert [(name, part.name) for name, part in parts if part.hidden or not part.help] == []


def test_the_reference_has_every_kind_of_flag():
    assert set(KINDS) - set(code_in(REFERENCE)) == set()
