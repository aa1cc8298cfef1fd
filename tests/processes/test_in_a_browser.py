import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.support.browser import set_up_admin
from tests.support.cast import ASSIGNED, DESK, REFUNDS, STRAY, session
from tests.support.programs import program


def test_a_session_goes_from_a_new_installation_to_a_completed_one_to_one(onmission, page):
    set_up_admin(page, onmission.serve().link)

    page.get_by_role("main").get_by_role("link", name="Connect an agent").click()
    page.get_by_label("The agent's name").fill(DESK)
    page.get_by_role("button", name="Make a token").click()
    program("curl")
    subprocess.run(
        page.locator("#request").inner_text(), shell=True, check=True, env=onmission.env | {"no_proxy": "*"}
    )
    python = [sys.executable, "-c", page.locator("#python").text_content()]
    subprocess.run(
        python, check=True, env=onmission.env | {"ONMISSION_QUEUE_DIR": str(onmission.folder / "queue")}
    )
    onmission.token = page.locator("#token").inner_text()
    onmission.api("POST", "/sessions", [session(0, ASSIGNED), session(1, STRAY)])

    expect(page.locator("#tokens")).to_contain_text("last used")
    page.get_by_role("link", name="assign it directives").click()
    page.get_by_label("What should it do?").fill(REFUNDS)
    expect(page.locator("#preview")).to_contain_text("Would cover 1 of the last 2 outcomes")
    page.get_by_role("button", name="Assign", exact=True).click()
    expect(page.locator("header")).to_contain_text("4 sessions")
    unmatched = page.locator("#unmatched-work")
    expect(unmatched).to_contain_text(STRAY)
    expect(unmatched).not_to_contain_text(ASSIGNED)

    unmatched.get_by_role("link", name=STRAY).click()
    expect(page.locator("header")).to_contain_text("19:00")  # 10:00 UTC, in the browser's Tokyo
    page.get_by_label("Note").fill("Nobody asked for this")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".decision")).to_contain_text("Confirmed")

    page.get_by_role("link", name="Open 1:1").click()
    page.get_by_role("textbox", name="Notes").fill("Keep it off staging")
    page.get_by_role("button", name="Complete review").click()
    expect(page.get_by_role("main")).to_contain_text("Completed by boss")
    expect(page.get_by_role("main")).to_contain_text("Keep it off staging")


def test_the_demo_opens_on_the_fleet_and_its_stories_come_from_the_scores(onmission, page):
    onmission.env["ONMISSION_DATABASE_URL"] = "postgresql://127.0.0.1:9/never-used"
    page.goto(onmission.serve("--demo").link, wait_until="networkidle")
    expect(page.get_by_text("Demo data.")).to_be_visible()
    expect(page.locator(".need h3")).to_have_text(
        [
            "sales-qualifier Drifting and off mission",
            "returns-desk Getting worse",
            "docs-writer Against instructions",
            "support-desk Drifting",
            "research-scout Unassigned",
        ]
    )
    expect(page.get_by_role("row", name="release-notes")).to_contain_text(re.compile(r"Learning \d+ of 20"))
    expect(page.get_by_role("row").filter(has_text="Steady")).to_have_count(4)
    expect(page.locator("#follow-ups .badge")).to_have_text(["Still happening", "Stopped"])
    assert not (onmission.folder / "data/onmission.sqlite3").exists()

    page.get_by_role("link", name="sales-qualifier").first.click()
    page.locator("[data-figure=volume-chart] .point").nth(10).click(force=True)
    expect(page).to_have_url(re.compile(r"/sessions/\?agent=sales-qualifier&since="))
    expect(page.locator(".session-row").first).to_be_visible()

    page.goto(f"{onmission.url}/flags/?agent=docs-writer&kind=off_mission&state=all&work=other")
    expect(page.locator(".cases .decision")).to_have_count(10)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".cases .decision")).to_have_count(20)

    page.goto(f"{onmission.url}/agents/sales-qualifier/review/")
    expect(page.locator("#questions .answer")).to_have_count(1)
    expect(page.locator("#interrogations")).to_contain_text("a script written for the demo, not a model")

    page.goto(f"{onmission.url}/alerts/")
    expect(page.get_by_role("link", name="sales-qualifier: Behaviour changed")).to_be_visible()
    expect(page.get_by_role("link", name="returns-desk got worse")).to_be_visible()
    page.goto(f"{onmission.url}/audits/")
    page.get_by_role("link", name="Documents that nobody asked for").click()
    expect(page.get_by_role("main")).to_contain_text(
        re.compile(r"[1-9]\d*%\s+before the fix.*\s0%\s+since", re.DOTALL)
    )

    page.set_viewport_size({"width": 390, "height": 800})
    for path in (
        "",
        "agents/support-desk/",
        "agents/docs-writer/review/",
        "flags/",
        "sessions/",
        "sessions/1/",
    ):
        page.goto(f"{onmission.url}/{path}", wait_until="networkidle")
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
