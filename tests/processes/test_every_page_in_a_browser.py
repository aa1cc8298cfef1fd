"""Every page, with awkward names and texts on it, as a browser lays it out."""

import json

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.support.routes import every_route

PASSWORD = "correct-horse-9"
NAME = "regional-customer-escalations-and-refunds-coordinator-eu-west"
TEXT = f"請求書を再発行しました تم استرداد المبلغ {'x' * 90}"
FILL = f"""
from observability.cli.database import open_database; open_database()
import json
from tests.support.furnished import furnish
print(json.dumps(furnish({NAME!r}, {TEXT!r})))
"""
DESKTOP, PHONE = {"width": 1360, "height": 900}, {"width": 390, "height": 800}
AXE = """async (rules) => (await axe.run({runOnly: rules, resultTypes: ["violations"]})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => `${id} at ${nodes[0].target}`)"""
EVERY_RULE = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
RULES_ON_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"]


def faults_of(page, address):
    page.set_viewport_size(DESKTOP)
    page.emulate_media(color_scheme="light")
    page.goto(address)
    page.wait_for_selector("[data-figure]:empty", state="detached")
    page.evaluate("for (const fold of document.querySelectorAll('details:not(.menu)')) fold.open = true")
    # Through the debugger, so that the page's own policy on scripts stays in force.
    page.evaluate(AXE_SCRIPT)
    faults = page.evaluate(AXE, EVERY_RULE)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    if page.locator("[data-figure]").count():
        page.evaluate("Promise.all([...document.querySelectorAll('[data-figure]')].map(Plotly.Plots.resize))")
    faults += [f"dark, on a phone: {fault}" for fault in page.evaluate(AXE, RULES_ON_LOOKS)]
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        faults.append("scrolls sideways on a phone")
    return [f"{address}: {fault}" for fault in faults]


def whole_pages(page, addresses):
    """Without the downloads, the fragments, and the addresses that only lead to another."""
    answers = (page.request.get(address) for address in addresses)
    return list(dict.fromkeys(answer.url for answer in answers if b"<!DOCTYPE html>" in answer.body()))


@pytest.fixture
def objects(onmission, model_server):
    onmission.env |= model_server.environment
    return json.loads(onmission.python(FILL))


def test_every_page_is_accessible_in_light_and_dark_and_fits_a_phone(onmission, objects, page):
    onmission.serve()
    # Chromium logs an error page's status as a console error, and the page is to be looked at all the same.
    refusals = [f"{onmission.url}/no-such-page/", f"{onmission.url}/accounts/setup/expired/"]
    for address in refusals:
        page.route(address, lambda asked: asked.fulfill(response=asked.fetch(), status=200))

    page.goto(onmission.link, wait_until="networkidle")
    faults = faults_of(page, f"{onmission.url}/accounts/login/") + faults_of(page, onmission.link)
    page.get_by_label("Username").fill("admin")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    page.wait_for_url(f"{onmission.url}/")

    routes = [route for route in every_route() if route.is_page and "GET" in route.methods]
    addresses = [
        onmission.url + route.address(objects) for route in routes if "signature" not in route.pattern
    ]
    pages = whole_pages(page, addresses + refusals)
    faults += [fault for address in pages for fault in faults_of(page, address)]
    assert len(pages) > 35
    assert not faults, "\n".join(faults)
