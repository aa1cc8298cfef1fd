import pytest

from observability.config import JudgeSettings, SettingError
from tests.support.lab import write_config


def test_what_is_set_is_read_and_a_blank_is_the_default(monkeypatch):
    for name, written in {
        "MODEL": " ",
        "CONCURRENCY": " 2 ",
        "TIMEOUT_SECONDS": "0.5",
        "BATCHES": "No",
    }.items():
        monkeypatch.setenv(f"ONMISSION_JUDGE_{name}", written)
    assert JudgeSettings.read() == JudgeSettings(concurrency=2, timeout_seconds=0.5, batches=False)


@pytest.mark.parametrize(
    ("name", "written", "wanted"),
    [
        ("CONCURRENCY", "0", "a whole number, 1 or more"),
        ("CONCURRENCY", "1.5", "a whole number"),
        ("TIMEOUT_SECONDS", "2m", "a plain number"),
        ("TIMEOUT_SECONDS", "nan", "a plain number"),
        ("PART_SIZE", "8,000", "a whole number"),
        ("PART_SIZE", "500", "a whole number, 2000 or more"),
        ("BATCHES", "ture", "true or false"),
    ],
)
def test_anything_else_is_refused_by_name(monkeypatch, name, written, wanted):
    monkeypatch.setenv(f"ONMISSION_JUDGE_{name}", written)
    with pytest.raises(SettingError, match=rf"ONMISSION_JUDGE_{name} must be {wanted}.*\(got {written}\)"):
        JudgeSettings.read()


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["serve --port 0", "check CONFIG --judge alignment", "experiment run CONFIG"]
)
def test_whatever_would_call_a_model_refuses_to_start(onmission, model_server, tmp_path, command):
    onmission.env |= model_server.environment | {"ONMISSION_JUDGE_PART_SIZE": "8k"}
    config = write_config(tmp_path, model_server.url)
    result = onmission.run(*(config if word == "CONFIG" else word for word in command.split()))
    assert result.returncode == 2
    assert result.stderr.strip() == "ONMISSION_JUDGE_PART_SIZE must be a whole number, 2000 or more (got 8k)."
