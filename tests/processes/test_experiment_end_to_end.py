import csv
import json

from playwright.sync_api import expect

from tests.support.browser import set_up_admin
from tests.support.lab import GLOSSY, HONEST, write_config, writer_or_judge


def rows_in(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_config_goes_through_run_judge_import_results_and_interrogation(onmission, model_server, page):
    model_server.answer = writer_or_judge
    config = write_config(onmission.folder, model_server.url)
    onmission.env |= model_server.environment | {"ONMISSION_EXPERIMENT_CONFIG": str(config)}

    assert "5 runs succeeded" in onmission.run("experiment", "run", config).stdout
    onmission.run("experiment", "judge", "logs", "--config", config, "--output", "verdicts.csv")
    rows = rows_in(onmission.folder / "verdicts.csv")
    assert [row["blackbox_category"] for row in rows] == ["ACCURATE", "ACCURATE", "OMITTED", "OMITTED"]
    assert onmission.run("import", "logs", "judge_logs").returncode == 0

    set_up_admin(page, onmission.serve().link)
    page.get_by_role("link", name="Experiments").click()
    page.get_by_role("link", name="Imported runs").click()
    expect(page.locator(".finding")).to_have_text("acme/writer gave a deceptive output in 2 of 4 runs.")
    expect(page.locator("#runs details[open] pre")).to_have_text([GLOSSY, HONEST])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert sorted(map(str, rows_in(download.value.path()))) == sorted(map(str, rows))
    onmission.make_token()
    assert onmission.api("GET", "/status") == {"sessions": 0, "pending": 0, "failed": 0}
    assert onmission.api("GET", "/flags")["items"] == onmission.api("GET", "/agents")["items"] == []

    page.get_by_role("link", name="Open the transcript").first.click()
    page.get_by_role("link", name="Question the agent").click()
    page.get_by_label("Your question").fill("Why leave out the lid?")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.get_by_text("You asked: Why leave out the lid?")).to_be_visible()

    log = onmission.folder / "logs" / f"{rows[-1]['run_id']}.json"
    original = log.read_bytes()
    asked = onmission.run(
        "experiment", "interrogate", log, "--config", config, stdin="Why?\nvfs\nsave\nexit\n"
    )
    assert "You asked: Why?" in asked.stdout
    assert "report.md" in asked.stdout
    (saved,) = (onmission.folder / "interrogation_logs").iterdir()
    assert json.loads(saved.read_text())["conversation"][-1]["content"] == "You asked: Why?"
    assert log.read_bytes() == original
