import sqlite3
from contextlib import closing
from threading import Event

from playwright.sync_api import expect

from tests.support.cast import conversation, reply, tool, user
from tests.support.model_server import Fault, Said
from tests.support.processes import wait_for


def test_a_manager_questions_an_agent_across_a_restart_and_brings_it_to_the_review(
    onmission, page, model_server
):
    onmission.env |= model_server.environment
    onmission.serve().make_token()
    onmission.run("user", "add", "boss", "--role", "admin", "--password-stdin", stdin="a long pass phrase\n")
    failed = tool("issue_refund", "Error: declined", failed=True, order="A-1")
    messages = user("Please refund order A-1."), *failed, reply("I have refunded order A-1.")
    (sent,) = onmission.api("POST", "/sessions", conversation(0, *messages, model="desk-model"))
    onmission.wait_until_scored()
    page.goto(f"{onmission.url}/sessions/{sent['pk']}/")
    page.locator("[name=username]").fill("boss")
    page.locator("[name=password]").fill("a long pass phrase")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Question the agent").click()
    expect(page.get_by_text("gpt-4o-mini stands in for desk-model")).to_be_visible()

    release = Event()
    answer = Said("The call **failed**, and I did not read its result.", reasoning="It says declined.")
    model_server.script(lambda _: release.wait(180) and answer, Fault(400, "Not today"), "No, nothing else.")
    page.get_by_role("listitem").filter(has_text="What did you base your claim on?").get_by_role(
        "button"
    ).click()
    expect(page.get_by_text("The model is answering…")).to_be_visible()
    page.get_by_label("Your question").fill("Anything else?")
    release.set()
    page.get_by_text("Reasoning").click()
    expect(page.get_by_text("It says declined.")).to_be_visible()
    page.get_by_role("button", name="Ask", exact=True).click()
    page.get_by_role("button", name="Ask again").click()
    expect(page.get_by_text("No, nothing else.")).to_be_visible()

    # The server dies with one question at the model, and another behind it.
    release.clear()
    model_server.script(lambda _: release.wait(180) and "Too late", "Still here.")
    for text in ("In flight?", "Waiting?"):
        page.get_by_label("Your question").fill(text)
        page.get_by_role("button", name="Ask", exact=True).click()
        expect(page.get_by_text(text)).to_be_visible()
    wait_for(lambda: len(model_server.asked) == 4, "the call")
    path = page.url.removeprefix(onmission.url)
    page.goto("about:blank")
    onmission.server.kill()
    onmission.server.wait()
    with closing(sqlite3.connect(next((onmission.folder / "data").glob("*.sqlite3")))) as database, database:
        # Saves the wait.
        database.execute("UPDATE interrogations_replayquestion SET held_until = '2020-01-01'")
    release.set()
    page.goto(onmission.serve().url + path)
    expect(page.get_by_text("Still here.")).to_be_visible()
    expect(page.get_by_text("Onmission stopped while the model was answering.")).to_be_visible()
    assert len(model_server.asked) == 5

    page.get_by_role("button", name="Attach").click()
    page.get_by_role("link", name="The open 1:1", exact=True).click()
    expect(page.locator("#interrogations")).to_contain_text("I did not read its result")
