"""The `page` fixture fails on any console error, and so on anything that the security policy blocks."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.cast import ASSIGNED, REFUNDS, STRAY, session

PASSWORD = "a long enough phrase"
NAME = "<b>b</b>%{x}&lt;<a href='/x'>a</a>"


def sign_in(page, server, name):
    page.goto(f"{server.url}/accounts/login/", wait_until="networkidle")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def test_an_admin_adds_a_viewer_who_sees_an_agents_markup_as_text_in_a_chart(onmission, page):
    onmission.run("user", "add", "boss", "--role", "admin", "--password-stdin", stdin="an older password")
    onmission.run("user", "password", "boss", "--password-stdin", stdin=PASSWORD)
    sign_in(page, onmission.serve(), "boss")
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Username").fill("reader")
    page.get_by_label("Viewer").check()
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Add").click()

    page.get_by_role("link", name="Tokens").click()
    page.get_by_label("What it is for").fill("CI")
    page.get_by_label("A manager's").check()
    page.get_by_role("button", name="Make a token").click()
    onmission.token = page.locator("#token").inner_text()
    onmission.api("POST", "/directives", {"agent": NAME, "command": REFUNDS})
    times = [(datetime.now(UTC) - timedelta(hours=hours)).isoformat() for hours in range(1, 60)]
    sent = [session(n, ASSIGNED, STRAY, agent=NAME, started_at=time) for n, time in enumerate(times)]
    assert onmission.run("import", onmission.write("in.jsonl", *sent)).returncode == 0

    page.get_by_role("link", name="Activity").click()
    for line in (
        "The command line added boss as an admin",
        "The command line reset the password of boss",
        "The command line imported 59 new sessions",
        f"CI (token) gave {NAME} 1 directive",
    ):
        expect(page.get_by_role("main")).to_contain_text(line)
    page.get_by_role("button", name="Sign out").click()

    sign_in(page, onmission, "reader")
    page.locator(".chart .point").first.hover(force=True)
    expect(page.locator(".chart .hovertext")).to_contain_text(NAME)
    expect(page.locator(".chart .textpoint")).to_contain_text("<b>b</b>%{x}")
    expect(page.locator(".chart a")).to_have_count(0)
    expect(page.get_by_role("link", name="Settings")).to_have_count(0)
