from playwright.sync_api import expect

from tests.support.browser import set_up_admin
from tests.support.cast import DESK, conversation, reply, tool, user


def test_a_rule_that_is_not_checked_gets_its_form_from_the_lists(onmission, page):
    records = [
        conversation(
            number, user("Refund my order"), *tool("issue_refund", method=method), reply("Refunded.")
        )
        for number, method in enumerate(("cash", "card", "card"))
    ]
    assert onmission.run("import", onmission.write("in.jsonl", *records)).returncode == 0
    set_up_admin(page, onmission.serve().link)
    page.wait_for_url(f"{onmission.url}/")
    page.goto(f"{onmission.url}/directives/new/?agent={DESK}")
    page.get_by_label("What should it do").fill("Only issue refunds when they go back to a card")
    expect(page.locator("#preview")).to_contain_text("Not checked")
    page.get_by_role("button", name="Assign", exact=True).click()

    page.get_by_role("checkbox", name="issue refund").check()
    page.get_by_label("Argument").first.select_option(label="method")
    expect(page.locator("#where0-values option")).to_have_count(2)
    page.get_by_label("Test").first.select_option(label="is not")
    page.get_by_label("Value").first.fill("card")
    # Leaving the value has the lists drawn again, which must lose nothing that is typed meanwhile.
    page.get_by_label("Allow this many").press_sequentially("12345", delay=60)
    expect(page.get_by_label("Allow this many")).to_have_value("12345")
    page.get_by_label("Allow this many").fill("")
    expect(page.locator("#preview")).to_contain_text("and would flag 1")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#rule h2").first).to_contain_text("Calls of issue refund where method is not card")
    # The page reloads by itself once the sessions have been checked again.
    expect(page.locator("#rule")).to_contain_text("Applied in 3 sessions, broken in 1")
