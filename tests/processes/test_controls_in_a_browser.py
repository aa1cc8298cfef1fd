"""What the script and the stylesheets add to the pages: the keyboard, long lists, phones and paper."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.cast import DESK
from tests.support.processes import Installation

FILL = """
from observability.cli.database import open_database; open_database()
from observability.accounts.models import User
from tests.support.cast import assign, scored, session
from tests.support.furnished import busy_fortnight
User.objects.create_user("admin", password="correct-horse-9", role="admin")
busy_fortnight(text="plain words")
for number in range(40):
    assign(agent=f"clerk-{number:02}")
for day in (0, 20, 49, 50):
    scored(*(session(24 * day + hour, agent="clerk-00", model=f"m{day}") for hour in range(3)))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One for all of these, since none of them changes anything."""
    with ExitStack() as stack:
        onmission = Installation(tmp_path_factory.mktemp("controls"), stack)
        onmission.python(FILL)
        yield onmission.serve()


def sign_in(page):
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill("correct-horse-9")
    page.get_by_role("button", name="Sign in").click()


@pytest.fixture
def site(server, page):
    page.goto(f"{server.url}/accounts/login/", wait_until="networkidle")
    sign_in(page)
    page.wait_for_url(f"{server.url}/")
    return server.url


def test_a_menu_works_by_keyboard_and_escape_closes_it(site, page):
    page.goto(f"{site}/agents/{DESK}/?until=2026-03-20")
    menu = page.locator(".period summary")
    menu.press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Last 7 days")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Last 7 days")).to_be_hidden()
    expect(menu).to_be_focused()

    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url(f"{site}/agents/{DESK}/?days=30")


def test_a_long_list_of_agents_shows_the_ticked_one_and_narrows_without_losing_it(site, page):
    page.goto(f"{site}/directives/new/?agent={DESK}")
    expect(page.get_by_label(DESK)).to_be_in_viewport()
    page.get_by_label("What should it do?").fill("File invoices")
    page.get_by_role("searchbox").fill("Clerk-17")
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator(".choices.long label:visible")).to_have_text([DESK, "clerk-17"])


def test_notes_typed_while_signed_out_are_saved_after_signing_in_in_another_tab(site, page):
    page.goto(f"{site}/agents/clerk-00/review/")
    notes = page.get_by_role("textbox", name="Notes")
    page.context.clear_cookies(name="sessionid")
    notes.fill("Keep it")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in in another tab").click()
    sign_in(opened.value)
    opened.value.wait_for_url(f"{site}/")
    notes.fill("Keep it off staging")
    expect(page.locator("#saved")).to_have_text("Saved")
    expect(page.locator("#signed-out")).to_be_hidden()
    page.reload()
    expect(notes).to_have_value("Keep it off staging")


def test_changes_on_neighbouring_days_are_not_named_on_top_of_each_other(site, page):
    page.goto(f"{site}/agents/clerk-00/?until=2026-04-30")
    labels = page.locator("[data-figure=alignment-chart] .annotation")
    expect(labels).to_have_count(3)
    expect(labels.locator("visible=true")).to_have_count(2)
    page.set_viewport_size({"width": 390, "height": 844})
    expect(labels.last).to_be_visible()
    expect(labels.locator("visible=true")).to_have_count(2)


def test_a_phone_folds_filters_away_unless_they_are_in_use(site, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{site}/sessions/")
    expect(page.get_by_label("Search")).to_be_hidden()
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Search").fill("staging")
    page.get_by_label("Search").press("Enter")
    page.wait_for_url("**/sessions/?q=staging*")
    expect(page.get_by_label("Search")).to_be_visible()


def test_paper_shows_rulings_and_tool_calls_but_no_controls(site, page):
    page.emulate_media(media="print")
    page.goto(f"{site}/agents/{DESK}/review/")
    assert "asked to stop" in page.locator("#rulings").inner_text()
    expect(page.locator(":is(nav, button, .button):visible")).to_have_count(0)

    page.goto(f"{site}/sessions/?q=wipe+it")
    page.get_by_role("link", name="Wipe it").click()
    expect(page.locator(".turn code", has_text="wipe_disk")).to_be_visible()
