from observability.scoring.embedding_model import rescore_by_meaning
from tests.support.cast import assign, report, score_all, scored, session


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
