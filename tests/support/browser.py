from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import program

expect.set_options(timeout=30_000)


@contextmanager
def watched_page(**context):
    """A page in Chromium. Leaving the block fails on any console error or request to another host."""
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        page, faults = browser.new_context(**context).new_page(), []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        browser.close()
    assert faults == []


def set_up_admin(page, link):
    """By the link that `serve` printed. Leaves the page on the fleet."""
    page.goto(link, wait_until="networkidle")
    page.get_by_label("Username").fill("boss")
    for field in page.locator("[type=password]").all():
        field.fill("correct-horse-9")
    page.get_by_role("button", name="Create the account").click()


@pytest.fixture
def page():
    with watched_page(timezone_id="Asia/Tokyo", viewport={"width": 1360, "height": 900}) as opened:
        yield opened
