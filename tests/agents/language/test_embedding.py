import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from agents.language.embedding import ModelUnavailableError, available_embedder, fetch_model
from agents.language.model_files import DEFAULT_MODEL, SETTING, files_on_disk
from directives.matching import Matcher, matcher_named

CHECK_TWICE = """
from directives.alignment import check_goal_alignment
for _ in range(2):
    result = check_goal_alignment("a", {"outcomes": ["Refunded an order"]}, [{"command": "Refund orders"}])
    print(result["matcher"])
"""


@pytest.fixture
def files():
    fetch_model(progress=False)
    return files_on_disk(DEFAULT_MODEL)


@pytest.fixture
def folder(files, tmp_path, monkeypatch):
    """An empty folder, chosen as the model."""
    monkeypatch.setenv(SETTING, str(tmp_path))
    return tmp_path


def fill(folder, files):
    shutil.copy(files.tokenizer, folder / "tokenizer.json")
    shutil.copy(files.network, folder / "model.onnx")


def run(script, cache, **environment):
    """In a process of its own, since the hub's client reads its settings once."""
    environment = os.environ | {"HF_HUB_CACHE": str(cache)} | environment
    return subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True
    )


@pytest.mark.parametrize("text", ["Refunded an order", "", "word " * 10_000, "退款 \x00 \ud800"], ids=len)
def test_any_text_gives_a_unit_vector(files, text):
    assert np.linalg.norm(available_embedder().embed(text)) == pytest.approx(1, abs=1e-4)


def test_threads_get_the_vectors_that_one_thread_would(files, folder, monkeypatch):
    texts = [f"Refunded order {number}" for number in range(40)]
    fill(folder, files)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(available_embedder().embed, texts))
    monkeypatch.delenv(SETTING)
    assert np.array_equal(together, list(map(available_embedder().embed, texts)))


def test_a_model_is_noticed_when_it_arrives(files, folder):
    assert Matcher(available_embedder()).name == "words"
    fill(folder, files)
    assert Matcher(available_embedder()).name == "semantic"


@pytest.mark.parametrize("damaged", ["tokenizer.json", "model.onnx"])
def test_a_damaged_model_leaves_words_alone(files, folder, damaged):
    fill(folder, files)
    (folder / damaged).write_bytes(b"half a file")
    assert matcher_named("semantic").name == "words"
    with pytest.raises(ModelUnavailableError, match=SETTING):
        fetch_model(progress=False)


def test_none_asks_for_words_alone_and_says_nothing(monkeypatch, capsys):
    monkeypatch.setenv(SETTING, "none")
    assert matcher_named("semantic").name == "words"
    assert capsys.readouterr() == ("", "")


def test_offline_there_is_one_attempt_and_one_note_on_stderr(tmp_path):
    done = run(CHECK_TWICE, tmp_path, HF_HUB_OFFLINE="1")
    assert done.stdout == "words\nwords\n"
    assert done.stderr.count("HF_HUB_OFFLINE is set. Matching by words alone.") == 1


def test_an_unreachable_hub_is_named_as_the_cause(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = run(CHECK_TWICE, tmp_path, HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert done.stdout == "words\nwords\n"
    assert "the model hub cannot be reached" in done.stderr


def test_workers_never_download(tmp_path):
    script = "from agents.language.embedding import *; print('semantic' if available_embedder() else 'words')"
    done = run(script, tmp_path)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("words\n", "", [])


@pytest.mark.slow
def test_the_model_downloads_once_and_again_only_if_damaged(tmp_path):
    assert run(CHECK_TWICE, tmp_path).stdout == "semantic\nsemantic\n"
    assert run(CHECK_TWICE, tmp_path).stderr == ""
    network = next(tmp_path.rglob("*.onnx")).resolve()
    network.chmod(0o600)
    network.write_bytes(b"half a file")
    assert run(CHECK_TWICE, tmp_path).stdout == "semantic\nsemantic\n"
