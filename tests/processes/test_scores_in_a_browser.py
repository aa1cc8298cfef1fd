from playwright.sync_api import expect

from tests.support.browser import set_up_admin
from tests.support.cast import DESK, session
from tests.support.manual import CHECKOUT, snippets_in


def test_the_manuals_files_of_scores_upload_and_each_result_is_in_view(onmission, page):
    onmission.serve().make_token()
    onmission.api("POST", "/sessions", session(id="thu-1402"))
    wide, long = [text for text in snippets_in(CHECKOUT / "docs/importing.md") if "csat" in text]
    set_up_admin(page, onmission.link)
    page.goto(f"{onmission.url}/connect/")
    for text, result in ((wide, "Stored 2 scores"), (long, "Stored 1 score"), ("", "file is empty")):
        file = {"name": "survey.csv", "mimeType": "text/csv", "buffer": text.encode()}
        page.get_by_label("CSV file").set_input_files(file)
        page.get_by_label("Whose sessions they are").select_option(label=DESK)
        page.get_by_role("button", name="Store the scores").click()
        expect(page.get_by_role("status").filter(has_text=result)).to_be_in_viewport(ratio=0.9)
    [found] = onmission.api("GET", "/sessions")["items"]
    assert found["scores"] == {"csat": 4, "qa_passed": True}
