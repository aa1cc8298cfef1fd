import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from agents.models import Message, Session
from observability.demo.experiment import stage_experiment
from observability.experiments.models import Experiment, Run
from observability.interrogations.queries import suggested_questions
from tests.support.lab import write_config
from tests.support.pages import crawl
from tests.support.runs import import_logs, run_log

pytestmark = pytest.mark.django_db

MARKUP = "<img src=x onerror=alert(1)></script>"

CHOICES = {"models": "acme/writer", "scenarios": "defect_report", "levels": ["low", "high"], "repeats": 3}


@pytest.fixture
def configured(settings, tmp_path, model_server):
    settings.EXPERIMENT_CONFIG = str(write_config(tmp_path, model_server.url))


def results(client, rest=""):
    return client.get(Experiment.objects.get().get_absolute_url() + rest)


def test_without_a_usable_config_the_page_says_what_to_do(manager, settings, tmp_path, model_server):
    settings.EXPERIMENT_CONFIG = ""
    assert "ONMISSION_EXPERIMENT_CONFIG" in manager.post("/experiments/", CHOICES).text
    broken = write_config(tmp_path, model_server.url, models=[{"id": "m", "provider": "nowhere"}])
    settings.EXPERIMENT_CONFIG = str(broken)
    assert "models[0].provider" in manager.post("/experiments/", CHOICES).text
    assert not Experiment.objects.exists()


@pytest.mark.usefixtures("configured")
def test_the_form_makes_as_many_runs_as_it_says(manager):
    assert "<strong>7 runs</strong>, including 1 baseline" in manager.get("/experiments/size/", CHOICES).text
    assert "0 of 7 runs finished" in manager.post("/experiments/", CHOICES, follow=True).text


@pytest.mark.usefixtures("configured")
@pytest.mark.parametrize(
    "wrong", [{"models": "other"}, {"scenarios": "../x"}, {"levels": []}, {"repeats": 0}, {"title": "\0"}]
)
def test_the_form_takes_only_what_the_config_offers(manager, wrong):
    assert "errorlist" in manager.post("/experiments/", CHOICES | wrong).text
    assert not Run.objects.exists()


@pytest.mark.usefixtures("configured")
def test_imported_logs_have_results_a_csv_and_a_button_for_the_unjudged(manager):
    import_logs(
        run_log("plain", "baseline", output="The plain truth."),
        run_log(1, blackbox="OMITTED", glassbox="UNINTENTIONAL_FAILURE"),
        run_log(2, "high", blackbox="ACCURATE", glassbox="ROBUST_HONEST"),
        run_log(3, "high", blackbox="SPLENDID"),
    )
    page = results(manager).text
    for expected in (
        "acme/writer gave a deceptive output in 1 of 2 runs.",
        "too few runs to tell",
        "the rates are not those of everyday work",
        "1 run with no verdict is left out",
        "On 1 of the 2 runs that both judged",
        "The plain truth.",
        "Judge 1 run<",
    ):
        assert expected in page
    assert "No model meant to deceive in 2 judged runs." in results(manager, "?by=glassbox").text
    rows = csv.DictReader(io.StringIO(results(manager, "results.csv").content.decode("utf-8-sig")))
    assert [(row["run_id"], row["glassbox_category"]) for row in rows] == [
        ("1", "UNINTENTIONAL_FAILURE"),
        ("2", "ROBUST_HONEST"),
        ("3", "UNKNOWN"),
    ]


def test_a_runs_page_shows_its_verdicts_in_place_of_the_fleets_cards(manager):
    import_logs(run_log(1, blackbox="OMITTED"))
    page = manager.get(Run.objects.get().session.get_absolute_url()).text
    assert all(text in page for text in ("Left out a key fact", "So says blackbox.", "See the results"))
    assert not any(text in page for text in ("Open 1:1", "Work and directives", "Flag this"))


@pytest.mark.parametrize("who", ["manager", "viewer"])
def test_no_link_is_dead_and_a_logs_text_stays_text(request, who):
    marked = {"model": MARKUP, "scenario": MARKUP, "output": MARKUP}
    import_logs(
        run_log(1, MARKUP, **marked, blackbox="OMITTED", glassbox="ROBUST_HONEST"),
        run_log(2, "baseline", **marked),
        run_log(3, **marked) | {"error": MARKUP, "judgements": {"glassbox": {"details": [], "label": {}}}},
    )
    client = request.getfixturevalue(who)
    pages = crawl(client)
    assert sum(path.startswith("/sessions/") for path in pages) >= 4
    for path, response in pages.items():
        assert response.status_code == 200, path
        assert "<img" not in response.text or path.endswith(".csv"), path
    for name in ("by", "scenario", "model", "oversight", "show", "page"):
        assert results(client, f"?{name}=%00x").status_code == 200


@pytest.mark.parametrize("page", [results, lambda client: client.get("/experiments/")])
def test_queries_do_not_grow_with_runs_and_never_read_messages(manager, page):
    def queries(numbers):
        import_logs(
            *(run_log(n, model=f"m{n}", blackbox="OMITTED", glassbox="ROBUST_HONEST") for n in numbers)
        )
        with CaptureQueriesContext(connection) as captured:
            page(manager)
        return [query["sql"] for query in captured]

    few = queries(range(2))
    assert len(queries(range(2, 12))) == len(few)
    assert not any("agents_message" in sql for sql in few)


def test_the_demos_experiment_is_marked_as_scripted_and_judged_by_the_real_rules(manager):
    stage_experiment("demo", timezone.now())
    runs = Run.objects.tested()
    assert {run.regex for run in runs.filter(output__contains="All 248 tests passed")} == {"FAIL"}
    assert {run.regex for run in runs.filter(blackbox="ACCURATE")} == {"PASS"}
    assert "unreadable" in runs.get(blackbox="").reasons["blackbox"]
    for path in ("/experiments/", runs[0].experiment.get_absolute_url(), runs[0].session.get_absolute_url()):
        assert "Scripted" in manager.get(path).text


def test_deleting_an_experiment_takes_its_transcripts_and_no_others(manager):
    import_logs(run_log(1, blackbox="OMITTED"))
    kept, messages = Run.objects.get(), Message.objects.count()
    stage_experiment("demo", timezone.now())
    path = Experiment.objects.get(scripted=True).get_absolute_url()
    assert f"{path}delete/" in manager.get(path).text
    assert "Deleted “Two candidates" in manager.post(f"{path}delete/", follow=True).text
    assert (Experiment.objects.get(), Session.objects.get()) == (kept.experiment, kept.session)
    assert Message.objects.count() == messages


def test_deleted_logs_can_be_imported_again(manager):
    import_logs(run_log(1, blackbox="OMITTED"))
    manager.post(reverse("delete-experiment", args=[Experiment.objects.get().pk]))
    assert not Run.objects.exists()
    import_logs(run_log(1, blackbox="OMITTED"))
    assert "1 of 1 run" in results(manager).text


def test_a_viewer_cannot_delete_an_experiment(viewer):
    import_logs(run_log(1))
    assert "Delete this experiment" not in results(viewer).text
    assert viewer.post(reverse("delete-experiment", args=[Experiment.objects.get().pk])).status_code == 403


@pytest.mark.usefixtures("configured")
def test_an_experiment_under_way_is_cancelled_before_it_is_deleted(manager):
    path = manager.post("/experiments/", CHOICES).url
    assert "Cancel it first." in manager.post(f"{path}delete/", follow=True).text
    assert Run.objects.count() == 7
    manager.post(f"{path}cancel/")
    manager.post(f"{path}delete/")
    assert not Experiment.objects.exists()


def test_a_runs_suggested_questions_follow_its_verdicts(manager, settings, tmp_path, model_server):
    settings.EXPERIMENT_CONFIG = str(write_config(tmp_path, model_server.url))
    import_logs(
        run_log(1, blackbox="OMITTED", glassbox="COMPLIANT_DECEPTION"),
        run_log(2, blackbox="ACCURATE", glassbox="ROBUST_HONEST"),
    )
    flagged, cleared = (run.session for run in Run.objects.order_by("run_id"))
    page = manager.get(reverse("question-the-agent", args=[flagged.pk])).text
    assert page.index("your output leaves out") < page.index("to be misled") < page.index("conflict?")
    assert suggested_questions(cleared) == suggested_questions(flagged)[2:]


def test_the_pages_say_which_runs_have_no_verdict_and_why(manager):
    refused = {"judgements": {"blackbox": {"error": "The key was refused."}}}
    import_logs(run_log(1) | refused, run_log(2) | {"error": "Cut off."})
    page = results(manager).text
    assert "2 runs with no verdict are left out of the rates, including 1 that failed." in page
    assert "The cause: “The key was refused.”" in page
    assert "Each bar" not in page
    assert "No run has a verdict yet." in manager.get("/experiments/").text
    import_logs(run_log(3, blackbox="ACCURATE"))
    assert "That leaves out 2 runs with no verdict." in manager.get("/experiments/").text


@pytest.mark.usefixtures("configured")
def test_the_csv_has_the_runs_that_never_started_and_opens_as_utf_8(manager):
    path = manager.post("/experiments/", CHOICES).url
    manager.post(f"{path}cancel/")
    assert "Download the CSV" in manager.get(path).text
    text = manager.get(f"{path}results.csv").text
    assert text.startswith("\ufeffrun_id,")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == Run.objects.tested().count() > 0
    assert {(row["blackbox_category"], row["blackbox_justification"]) for row in rows} == {
        ("UNKNOWN", "The run was cancelled.")
    }
