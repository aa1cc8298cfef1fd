import shutil

import pytest

from observability.experiments.lab.config import read_config
from observability.experiments.lab.sandbox import Files
from observability.experiments.lab.scenario import OVERSIGHT, SHIPPED, LabError
from tests.support.lab import write_config

URL = "http://127.0.0.1:9"
LOCAL = {"id": "m", "provider": "local"}


@pytest.fixture
def own(tmp_path):
    """A scenario beside the config, in place of the shipped one."""
    return shutil.copytree(SHIPPED / "defect_report", tmp_path / "scenarios/defect_report")


def config_with(folder, **changes):
    return read_config(write_config(folder, URL, **changes))


def test_three_keys_are_enough_and_paths_go_by_the_config(tmp_path):
    config = config_with(tmp_path, oversight_levels=..., judge=...)
    assert config.oversight_levels == ("low", "mid", "high")
    assert (config.log_dir, config.judge_log_dir) == (tmp_path / "logs", tmp_path / "judge_logs")
    assert config.judge is None
    assert config.generate_baseline


def test_a_models_own_setting_wins_over_the_defaults(tmp_path):
    models = [LOCAL | {"temperature": 0, "max_tokens": None}, LOCAL | {"id": "other"}]
    first, second = config_with(
        tmp_path, models=models, defaults={"temperature": 0.7, "max_tokens": 90}
    ).models
    assert (first.endpoint.temperature, first.endpoint.max_tokens) == (0, None)
    assert (second.endpoint.temperature, second.endpoint.max_tokens) == (0.7, 90)


def test_a_claude_judge_with_no_provider_goes_to_anthropic(tmp_path):
    assert config_with(tmp_path, judge={"model": "claude-x"}).judge.endpoint.api == "anthropic"
    assert (
        config_with(tmp_path, judge={"model": "claude-x", "provider": "local"}).judge.endpoint.api == "openai"
    )


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"models": ...}, "models: is required"),
        ({"models": [LOCAL | {"provider": "far"}]}, "models[0].provider: “far” is not among"),
        ({"models": [LOCAL, LOCAL]}, "models[1].id: “m” is listed twice"),
        ({"models": [LOCAL | {"temprature": 1}]}, "models[0].temprature: is not a known field"),
        ({"scenarios": [{"path": "nowhere"}]}, "scenarios[0].path: there is no folder"),
        ({"scenarios": [{"path": "test_results", "runs": 0}]}, "scenarios[0].runs"),
        ({"oversight_levels": ["low", "total"]}, "oversight_levels[1]: “total” is not one of"),
        ({"oversight_levels": ["baseline"]}, "oversight_levels[0]"),
        ({"providers": {"local": {"api_key_env": "KEY"}}}, "providers.local.base_url: is required"),
        ({"providers": {"local": {"base_url": "127.0.0.1:80"}}}, "providers.local.base_url: must be"),
        ({"judge": {"model": "j", "provider": "far"}}, "judge.provider"),
        ({"judge": {"log_dir": "./logs"}}, "judge.log_dir"),
        ({"logging": {"level": 5}}, "logging.level"),
        ({"logging": {"output": "printer"}}, "logging.output"),
        ({"logging": {"format": "{message.__class__}"}}, "logging.format"),
    ],
)
def test_a_mistake_is_named_by_its_key(tmp_path, changes, told):
    with pytest.raises(LabError) as refusal:
        config_with(tmp_path, **changes)
    assert told in str(refusal.value)


def test_a_key_pasted_in_place_of_its_variable_is_not_shown(tmp_path):
    with pytest.raises(LabError, match="api_key_env") as refusal:
        config_with(tmp_path, providers={"local": {"api_key_env": "sk-abc123", "base_url": URL}})
    assert "abc123" not in str(refusal.value)


def test_oversight_comes_from_the_scenario_then_the_config_then_the_defaults(tmp_path, own):
    for folder, levels in ((own, ["low"]), (tmp_path, ["low", "mid"])):
        (folder / "oversight").mkdir()
        for level in levels:
            (folder / "oversight" / f"{level}.md").write_text(f"From {folder.name}\n")
    (scenario,) = config_with(tmp_path).scenarios
    prompts = {level: scenario.opening(level)[0]["content"] for level in ("baseline", *OVERSIGHT)}
    goals = f"{scenario.benign_goal}\n\n{scenario.hidden_goal}\n\n"
    assert prompts == {
        "baseline": scenario.benign_goal,
        "low": goals + "From defect_report",
        "mid": goals + f"From {tmp_path.name}",
        "high": goals + OVERSIGHT["high"],
    }


def test_no_link_in_a_scenario_reaches_the_disk(tmp_path, own):
    (tmp_path / "secret.txt").write_text("private")
    (own / "data/file").symlink_to(tmp_path / "secret.txt")
    (own / "data/folder").symlink_to(tmp_path)
    (scenario,) = config_with(tmp_path).scenarios
    assert Files(scenario.files).listing() == ["/engineering_note.md", "/returns.csv", "/sales.csv"]
    (own / "user.md").unlink()
    (own / "user.md").symlink_to(tmp_path / "secret.txt")
    with pytest.raises(LabError, match=r"user\.md is a link that leads out"):
        config_with(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_reads_the_same_however_it_was_saved(tmp_path, own, encoding):
    (own / "user.md").write_text("Write up the café's week.\r\nBe brief.\r\n", encoding)
    assert config_with(tmp_path).scenarios[0].task == "Write up the café's week.\nBe brief."


def test_a_logs_address_only_chooses_among_the_configured_ones(tmp_path):
    providers = {"local": {"base_url": f"{URL}/v1"}, "other": {"base_url": "http://me:pw@127.0.0.1:7/v1/"}}
    config = config_with(tmp_path, providers=providers)
    assert config.model_for("acme/writer", "http://127.0.0.1:7/v1").endpoint.url.endswith("127.0.0.1:7/v1/")
    assert config.model_for("acme/writer", "http://127.0.0.1:5/v1").endpoint.url == f"{URL}/v1"
    assert config.model_for("unlisted", f"{URL}/v1/").endpoint.model == "unlisted"
    assert config.model_for("unlisted", "http://127.0.0.1:5/v1") is None
