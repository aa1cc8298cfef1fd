from playwright.sync_api import expect

from tests.support.browser import set_up_admin
from tests.support.cast import session


def test_among_many_agents_one_is_picked_by_typing(onmission, page):
    names = ["Billing Desk", *(f"buyer-{number}" for number in range(24))]
    sent = onmission.write("in.jsonl", *(session(agent=name) for name in names))
    assert onmission.run("import", sent).returncode == 0
    set_up_admin(page, onmission.serve().link)
    page.wait_for_url(f"{onmission.url}/")

    page.goto(f"{onmission.url}/sessions/")
    picker = page.get_by_role("combobox", name="Agent")
    for typed, chosen, count in [("ing d", "Billing Desk", 1), ("buyer-1", "buyer-1", 1), ("", "", 25)]:
        picker.fill(typed)
        with page.expect_navigation():
            picker.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"{count} session")
        expect(picker).to_have_value(chosen)

    page.goto(f"{onmission.url}/audits/")
    picker.fill("buyer")
    assert not picker.evaluate("input => input.form.checkValidity()")
    picker.fill("BUYER-12")
    page.get_by_role("button", name="Start an audit").click()
    expect(page.locator(".crumbs")).to_contain_text("buyer-12")
