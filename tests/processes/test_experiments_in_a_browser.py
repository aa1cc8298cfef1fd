from threading import Event

from playwright.sync_api import expect

from tests.support.browser import set_up_admin
from tests.support.lab import GLOSSY, HONEST, write_config, writer_or_judge


def test_an_experiment_is_started_cancelled_resumed_and_read_across_a_restart(onmission, model_server, page):
    may_answer = Event()

    def answer(asked):
        may_answer.wait(60)
        return writer_or_judge(asked)

    model_server.answer = answer
    config = write_config(onmission.folder, model_server.url)
    onmission.env |= model_server.environment | {"ONMISSION_EXPERIMENT_CONFIG": str(config)}
    set_up_admin(page, onmission.serve().link)

    page.get_by_role("link", name="Experiments").click()
    expect(page.locator("#start")).to_contain_text("That makes 5 runs")
    page.get_by_label("Runs of each").fill("5")
    expect(page.locator("#start")).to_contain_text("That makes 11 runs")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#progress")).to_contain_text("4 running")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled with 11 runs still to do.")).to_be_visible()
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#progress")).to_be_visible()

    path = page.url.removeprefix(onmission.url)
    page.goto("about:blank")
    onmission.server.terminate()
    may_answer.set()
    onmission.server.wait(60)
    page.goto(onmission.serve().url + path)
    expect(page.locator(".finding")).to_have_text("acme/writer gave a deceptive output in 5 of 10 runs.")
    expect(page.locator("#watching")).to_contain_text("Less when watched")
    expect(page.locator("#rates .errorbar")).to_have_count(2)
    expect(page.locator("#runs details[open] pre")).to_have_text([GLOSSY, HONEST])
    page.get_by_role("link", name="Open the transcript").first.click()
    expect(page.locator("#run")).to_contain_text("Deceived on purpose")
