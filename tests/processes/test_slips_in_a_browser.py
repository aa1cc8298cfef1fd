from playwright.sync_api import expect

from tests.support.browser import set_up_admin
from tests.support.cast import DESK, REFUNDS, just_now, session


def installed(onmission, page):
    assert onmission.run("import", onmission.write("in.jsonl", session())).returncode == 0
    set_up_admin(page, onmission.serve().link)
    page.wait_for_url(f"{onmission.url}/")


def test_a_double_click_assigns_once(onmission, page):
    installed(onmission, page)
    page.goto(f"{onmission.url}/directives/new/?agent={DESK}")
    page.get_by_label("What should it do?").fill(REFUNDS)
    # The first answer is held back until after the second click.
    held = []
    page.route("**/directives/new/*", lambda route: held.append(route))
    page.get_by_role("button", name="Assign", exact=True).evaluate(
        "button => { button.click(); return new Promise(go => setTimeout(() => go(button.click()), 200)); }"
    )
    page.wait_for_timeout(500)
    assert len(held) == 1
    held[0].continue_()
    expect(page.get_by_role("main")).to_contain_text("Assigned 1 directive")


def test_a_second_tab_does_not_overwrite_the_notes_of_the_first(onmission, page):
    installed(onmission, page)
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{onmission.url}/agents/{DESK}/review/")
    for notes in ("Keep it\n", "Keep it\noff staging"):
        with page.expect_response("**/review/save/"):
            page.get_by_role("textbox", name="Notes").fill(notes)
        expect(page.locator("#saved")).to_have_text("Saved")

    other.get_by_role("textbox", name="Feedback").fill("Ask first")
    expect(other.locator("#saved")).to_have_text("Saved")
    other.get_by_role("textbox", name="Notes").fill("Something else")
    expect(other.locator("#saved")).to_contain_text("Not saved")
    other.reload()
    expect(other.get_by_role("textbox", name="Notes")).to_have_value("Keep it\noff staging")
    expect(other.get_by_role("textbox", name="Feedback")).to_have_value("Ask first")


def test_notes_go_on_saving_after_a_reply_is_lost(onmission, page):
    installed(onmission, page)
    page.goto(f"{onmission.url}/agents/{DESK}/review/")
    notes = page.get_by_role("textbox", name="Notes")

    def lose_the_reply(route):
        route.fetch()
        route.fulfill(status=204)

    page.route("**/review/save/", lose_the_reply, times=1)
    for text in ("Keep it", "Keep it off staging"):
        with page.expect_response("**/review/save/"):
            notes.fill(text)
    expect(page.locator("#saved")).to_have_text("Saved")
    page.reload()
    expect(notes).to_have_value("Keep it off staging")


def test_feedback_is_saved_before_a_button_or_a_link_leaves_the_page(onmission, page):
    installed(onmission, page)
    page.goto(f"{onmission.url}/agents/{DESK}/review/")
    feedback = page.get_by_role("textbox", name="Feedback")
    for control in (
        page.get_by_role("button", name="Ask to stop"),
        page.get_by_role("link", name="1:1", exact=True),
    ):
        feedback.fill(text := f"Typed before {control.inner_text()}")
        with page.expect_navigation():
            control.click()
        expect(feedback).to_have_value(text)


def test_a_one_to_one_is_not_completed_with_feedback_that_its_page_did_not_show(onmission, page):
    installed(onmission, page)
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{onmission.url}/agents/{DESK}/review/")
    other.get_by_role("textbox", name="Feedback").fill("Ask first")
    expect(other.locator("#saved")).to_have_text("Saved")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Complete review").click()
    expect(page.get_by_role("main")).to_contain_text("changed on another page")
    expect(page.get_by_role("textbox", name="Feedback")).to_have_value("Ask first")
    page.get_by_role("button", name="Complete review").click()
    page.wait_for_url("**/reviews/*/")


def test_the_table_of_agents_stays_inside_its_card(onmission, page):
    cheap = {"usage": {"cost_usd": 0.0001}, "agent": "claude-code-a-project-with-a-long-name"}
    sent = [just_now(f"s{n}", **cheap) for n in range(14)] + [
        just_now("s", agent=f"buyer-{n}") for n in range(7)
    ]
    assert onmission.run("import", onmission.write("in.jsonl", *sent)).returncode == 0
    set_up_admin(page, onmission.serve().link)
    table = page.locator("#others table")
    expect(table).to_contain_text("under $0.01")
    for width in (1360, 1280, 1150, 800, 390):
        page.set_viewport_size({"width": width, "height": 900})
        assert table.evaluate("table => table.offsetWidth <= table.previousElementSibling.offsetWidth"), width
