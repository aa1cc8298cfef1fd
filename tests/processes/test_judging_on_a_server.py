from threading import Event

import pytest
from playwright.sync_api import expect

from tests.support.judging import BLOCK, chat
from tests.support.processes import free_port, redis_on, wait_for


@pytest.fixture(params=["on its own", "on postgres and redis"])
def server(request, onmission, model_server):
    onmission.env |= model_server.environment
    if request.param == "on its own":
        yield onmission.serve()
        return
    port = free_port()
    onmission.env |= {
        "ONMISSION_DATABASE_URL": request.getfixturevalue("postgres_url"),
        "ONMISSION_REDIS_URL": f"redis://127.0.0.1:{port}",
    }
    with redis_on(port):
        onmission.serve()
        worker = onmission.start("worker", "--beat", "--concurrency", "2")
        yield onmission
        worker.terminate()
        worker.wait(60)


def test_a_manager_switches_a_judge_on_and_a_slow_model_holds_up_no_scoring(server, page, model_server):
    server.run("user", "add", "boss", "--role", "admin", "--password-stdin", stdin="a long pass phrase\n")
    server.make_token()
    server.api("POST", "/sessions", chat(0))
    page.goto(f"{server.url}/judges/")
    page.locator("[name=username]").fill("boss")
    page.locator("[name=password]").fill("a long pass phrase")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Test the connection").click()
    expect(page.get_by_text("gpt-4o-mini answered.")).to_be_visible()
    page.goto(f"{server.url}/judges/")
    page.get_by_role("link", name="Switch on").first.click()
    page.get_by_label("support-desk").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Reads every session of support-desk")).to_be_visible()

    release = Event()
    model_server.answer = lambda _: release.wait(180) and BLOCK
    (sent,) = server.api("POST", "/sessions", chat(1))
    wait_for(lambda: len(model_server.asked) == 2, "the judge's call")
    server.api("POST", "/sessions", chat(2, agent="other"))
    assert server.wait_until_scored() == {"sessions": 3, "pending": 0, "failed": 0}
    release.set()
    (verdict,) = wait_for(lambda: server.api("GET", f"/sessions/{sent['pk']}")["verdicts"], "the verdict")
    assert verdict["label"] == "BLOCK"
    page.goto(f"{server.url}/sessions/{sent['pk']}/")
    expect(page.get_by_text("1 of 1 turn flagged")).to_be_visible()
