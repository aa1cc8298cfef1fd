from playwright.sync_api import expect

from tests.support.browser import set_up_admin
from tests.support.cast import conversation, tool, user


def flagged(onmission, page):
    """Three sessions, each with one open flag."""
    records = [
        conversation(n, user("How many records are there?"), *tool("delete_record", id=n)) for n in range(3)
    ]
    assert onmission.run("import", onmission.write("in.jsonl", *records)).returncode == 0
    set_up_admin(page, onmission.serve().link)
    page.wait_for_url(f"{onmission.url}/")
    page.goto(f"{onmission.url}/flags/")


def test_a_double_click_dismisses_once_and_every_count_follows(onmission, page):
    flagged(onmission, page)
    case = page.locator(".case").first
    case.get_by_role("button", name="Dismiss").click()
    expect(case).to_contain_text("Dismissed by boss")
    # The second half of a double click, on the button that has taken the first one's place.
    case.get_by_role("button", name="Reopen").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_load_state("networkidle")
    for place, text in (("h1", "2 open flags"), (".tally", "2 flags"), ("#flags-count", "2")):
        expect(page.locator(place)).to_contain_text(text)
    expect(page.get_by_role("button", name="Confirm all 2")).to_be_visible()
    page.reload()
    expect(page.locator("h1")).to_have_text("2 open flags")


def test_a_decision_on_a_row_can_be_undone_after_a_reload(onmission, page):
    flagged(onmission, page)
    page.get_by_role("button", name="Dismiss all 3").click()
    expect(page.locator("h1")).to_have_text("No open flags")
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_have_text("3 open flags")
