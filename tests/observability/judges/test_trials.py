from observability.judges.models import Judgement
from observability.judges.trials import corrected_cases, give_opinion
from tests.support.cast import store
from tests.support.judging import chat, judge_all, switch_on


def test_a_missed_case_is_redacted_as_of_the_day_that_it_is_sent(db, model_server, monkeypatch):
    judge = switch_on()
    store(chat(0, "Write to jo@example.org."))
    judge_all()
    give_opinion(Judgement.objects.get(), missed=True, by="boss")
    assert "jo@example.org" in repr(corrected_cases(judge))
    monkeypatch.setenv("ONMISSION_REDACT", "emails")
    shown = repr(corrected_cases(judge))
    assert ("Write to " in shown, "jo@example.org" in shown) == (True, False)
