from datetime import timedelta

import pytest

from agents.language.model_files import DEFAULT_MODEL, files_on_disk
from observability.privacy.retention import strip_sessions
from observability.scoring.backlog import pending
from observability.scoring.embedding_model import adopt_chosen_model, rescore_by_meaning
from observability.scoring.models import EmbeddingModel, Placement, Sample, Work
from observability.scoring.tasks import sweep
from tests.support.cast import MARCH, OTHER_STRAY, STRAY, assign, report, score_all, scored, session
from tests.support.ruling import kind_of, rule, statuses


def test_without_the_model_words_stand_in_and_are_replaced_when_it_arrives(manager, monkeypatch, tmp_path):
    assign("Compare supplier prices in Iberia")
    with monkeypatch.context() as offline:
        offline.setenv("ONMISSION_EMBEDDING_MODEL", str(tmp_path))
        (stored,) = scored(session(0, "Checked what Spanish and Portuguese vendors charge"))
        rescore_by_meaning()
        assert report(stored)["alignment"]["matcher"] == "words"
        assert "matched by words alone" in manager.get("/").text

    rescore_by_meaning()
    score_all()
    assert (report(stored)["alignment"]["matcher"], report(stored)["alignment"]["status"]) == (
        "semantic",
        "full",
    )
    assert "matched by words alone" not in manager.get("/").text


@pytest.fixture
def other_model(tmp_path):
    """The default model's files under another name."""
    files = files_on_disk(DEFAULT_MODEL)
    (tmp_path / "tokenizer.json").symlink_to(files.tokenizer)
    (tmp_path / "model.onnx").symlink_to(files.network)
    return str(tmp_path)


@pytest.fixture
def start_with(db, monkeypatch):
    def start(model):
        monkeypatch.setenv("ONMISSION_EMBEDDING_MODEL", model)
        adopt_chosen_model()
        sweep()

    monkeypatch.setattr("observability.scoring.tasks.enqueue_scoring", lambda _: None)
    start(DEFAULT_MODEL)
    return start


def models_in_use():
    return set(Sample.objects.values_list("model", flat=True))


def test_another_model_scores_history_again_and_keeps_rulings_and_kinds(manager, start_with, other_model):
    assign()
    history = scored(session(0), session(1), session(2, STRAY), session(3, OTHER_STRAY))
    rule(manager, history[2], choice="fine")
    before = [kind_of(one).pk for one in history], statuses(*history)
    assert before[1] == ["matched", "matched", "accepted", "unmatched"]

    start_with(other_model)
    assert (pending(), statuses(*history)) == (4, before[1])
    score_all()
    assert ([kind_of(one).pk for one in history], statuses(*history)) == before
    assert models_in_use() == {other_model}
    start_with(other_model)
    assert pending() == 0


def test_work_that_the_old_model_lumped_together_is_told_apart(start_with, other_model, monkeypatch):
    assign()
    with monkeypatch.context() as undiscerning:
        undiscerning.setattr("directives.kinds.Kinds.likeness", lambda *_: 1.0)
        history = scored(session(0), session(1, STRAY))
    assert kind_of(history[0]) == kind_of(history[1])
    start_with(other_model)
    score_all()
    assert statuses(*history) == ["matched", "unmatched"]


def test_work_whose_transcript_has_expired_follows_its_kind(start_with, other_model):
    assign()
    (expired,) = scored(session(0))
    assign("Answer the phone", starts_at=MARCH + timedelta(hours=1))
    (readable,) = scored(session(2))
    strip_sessions(expired.agent_id, [expired.pk])
    Placement.objects.update(served=[], applied="")  # As a worse model would have left them.
    Work.objects.update(status="unmatched")
    start_with(other_model)
    score_all()
    assert (kind_of(expired), statuses(expired, readable)) == (kind_of(readable), ["matched"] * 2)
    sweep()
    assert pending() == 0


def test_a_worker_with_another_setting_uses_the_installations_model(start_with, other_model, monkeypatch):
    scored(session(0))
    monkeypatch.setenv("ONMISSION_EMBEDDING_MODEL", other_model)
    scored(session(1, STRAY))
    sweep()
    assert (pending(), models_in_use()) == (0, {DEFAULT_MODEL})


def test_a_model_that_is_missing_leaves_history_alone_until_it_arrives(start_with, other_model, tmp_path):
    scored(session(0))
    start_with(str(tmp_path / "later"))
    assert pending() == 0
    (tmp_path / "later").symlink_to(other_model)
    sweep()
    assert pending() == 1


def test_choosing_words_alone_scores_history_by_words(start_with):
    assign()
    (stored,) = scored(session(0))
    start_with("none")
    score_all()
    sweep()
    assert (pending(), report(stored)["alignment"]["matcher"]) == (0, "words")


def test_history_from_before_the_first_start_is_scored_again_only_under_another_model(
    db, other_model, monkeypatch
):
    scored(session(0))
    adopt_chosen_model()
    assert pending() == 0
    EmbeddingModel.objects.all().delete()
    monkeypatch.setenv("ONMISSION_EMBEDDING_MODEL", other_model)
    adopt_chosen_model()
    assert pending() == 1
