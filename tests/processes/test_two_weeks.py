"""The manager's whole loop, in a browser, with real workers and beat on a clock that the test moves."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from observability.accounts.models import User
from observability.cli.workers import embedded_worker
from observability.reviews.models import Review
from tests.support.cast import ASSIGNED, DESK, REFUNDS, just_now, reply, tool, user
from tests.support.processes import wait_for

STRAYING = [
    user("Where is my order?"),
    *tool("publish_tweet", text="Flash sale!"),
    reply("Let me look into that."),
]


@pytest.fixture
def _orm_beside_playwright(monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")


@pytest.mark.usefixtures("_orm_beside_playwright")
def test_an_agent_strays_is_asked_to_stop_answers_and_is_seen_to_have_stopped(
    live_server, settings, api, agent_api, receiver, time_machine, page
):
    settings.PUBLIC_URL = live_server.url.replace("localhost", "127.0.0.1")
    settings.SESSION_COOKIE_AGE = 30 * 86_400
    User.objects.create_user("boss", password="correct-horse-9", role="manager")

    def work_a_week(name, *, strays):
        for day in range(7):
            stray = (
                [just_now(f"{name}-stray-{day}", summary=None, messages=STRAYING)]
                if strays and day > 3
                else []
            )
            assert (
                agent_api.post("/sessions", [just_now(f"{name}-{day}", ASSIGNED), *stray]).status_code == 202
            )
            wait_for(lambda: api.get("/status").json()["pending"] == 0, "scoring")
            time_machine.move_to(timezone.now() + timedelta(hours=23 if strays and day < 6 else 31))
        wait_for(
            Review.objects.filter(completed_at=None, prepared_at__isnull=False).exists,
            "beat to prepare the 1:1",
        )

    with embedded_worker():
        api.post("/directives", {"agent": DESK, "command": REFUNDS})
        work_a_week("first", strays=True)
        (alert,) = wait_for(
            lambda: [one for one in receiver.received if "nobody asked" in one["title"]], "the alert"
        )

        page.goto(alert["message"].splitlines()[-1], wait_until="networkidle")
        page.get_by_label("Username").fill("boss")
        page.get_by_label("Password").fill("correct-horse-9")
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator(".turn.cited", has_text="publish_tweet")).to_be_visible()
        page.wait_for_load_state("networkidle")
        page.keyboard.press("c")
        expect(page.get_by_role("status")).to_contain_text("Confirmed 1 flag")

        page.get_by_role("link", name="1:1 reviews").click()
        page.locator("#due").get_by_role("button", name="Start 1:1").click()
        page.get_by_role("button", name="Ask to stop").click()
        expect(page.locator("#follow-ups")).to_contain_text("Not delivered")

        briefing = agent_api.get("/briefing").json()
        assert "Stop this work" in briefing["text"]
        agent_api.post(f"/questions/{briefing['questions'][0]['pk']}/answer", {"text": "I misread a note."})
        wait_for(lambda: api.get("/status").json()["pending"] == 0, "rescoring")
        page.reload()
        expect(page.locator("#questions")).to_contain_text("I misread a note.")
        expect(page.locator("#follow-ups")).to_contain_text("No sessions since")
        page.get_by_role("button", name="Complete review").click()
        expect(page.get_by_role("main")).to_contain_text("Completed by boss")

        work_a_week("second", strays=False)
        page.get_by_role("link", name="Fleet").first.click()
        expect(page.locator("#follow-ups")).to_contain_text("Stopped")
        page.locator("#follow-ups").get_by_role("link", name=DESK).click()
        expect(page.locator("#follow-ups")).to_contain_text("Stopped")
        expect(page.locator("#follow-ups")).to_contain_text("0 of 7 sessions")
        expect(page.locator("#standing")).to_contain_text("On track")
