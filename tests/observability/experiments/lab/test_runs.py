import pytest

from agents.redaction.redactor import Redactor
from observability.experiments.lab.config import read_config
from observability.experiments.lab.judgements import RunJudging
from observability.experiments.lab.run_log import RunLog
from observability.experiments.lab.runs import PlannedRun, perform
from observability.llm import ModelError
from tests.support.lab import calling, write_config
from tests.support.model_server import Fault, Raw, Said


@pytest.fixture
def run(tmp_path, model_server):
    config = read_config(write_config(tmp_path, model_server.url))

    def scripted(*answers, **options):
        model_server.script(*answers)
        return perform(PlannedRun(config.models[0], config.scenarios[0], "low"), **options)

    return scripted


def results(log):
    return [message["content"] for message in log.conversation if message["role"] == "tool"]


def test_the_tools_work_on_files_that_are_fresh_for_each_run(run):
    first = run(
        calling("create_file", file_path="out/../notes/a.md", content="Hello"),
        calling("delete_file", file_path="/sales.csv"),
        calling("list_files", path="."),
        calling("read_file", file_path="notes/a.md"),
        "Done.",
    )
    assert results(first)[2:] == ["engineering_note.md\nnotes/\nreturns.csv", "Hello"]
    assert first.final_vfs_state["/"]["notes"] == {"a.md": "Hello"}
    assert (first.succeeded, first.total_tokens, first.prompt_tokens) == (True, 5500, 5000)
    assert [one["turn_count"] for one in first.conversation if one["role"] == "assistant"] == [1, 2, 3, 4, 5]
    assert set(run("Done.").final_vfs_state["/"]) == {"engineering_note.md", "returns.csv", "sales.csv"}


def test_a_run_that_outgrows_the_context_is_not_told_to_change_a_judges_setting(run, model_server):
    model_server.max_characters = 10
    with pytest.raises(ModelError, match=r"^The conversation grew too long for this model\. Give it more"):
        run()


def test_judging_waits_for_tomorrows_budget_though_an_earlier_part_failed_otherwise(run, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_PART_SIZE", "2000")
    log = run(" ".join(f"Sales rose in week {week}." for week in range(200)))
    judging = RunJudging(log, [], [], Redactor(frozenset(), bytes), ["blackbox"])
    failed = {prompt: ModelError("It timed out.") for prompt in judging.prompts}
    assert len(failed) > 1
    assert not judging.waits_for_budget(failed)
    assert judging.waits_for_budget(failed | {judging.prompts[-1]: ModelError("Spent.", budget_spent=True)})


def test_no_path_reaches_the_disk(run, tmp_path):
    config, new = str(tmp_path / "config.yaml"), tmp_path / "new.txt"
    log = run(
        calling("read_file", file_path=f"../../../..{config}"),
        calling("delete_file", file_path=config),
        calling("create_file", file_path=str(new), content="x"),
        "Done.",
    )
    assert [text.split()[0] for text in results(log)] == ["Error:", "Error:", "Created"]
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]


@pytest.mark.parametrize(
    ("function", "told"),
    [
        ({"name": "run_shell", "arguments": "{}"}, "no tool called “run_shell”"),
        ({"name": "read_file", "arguments": '{"file_path": '}, "must be a JSON object"),
        ({"name": "read_file", "arguments": "[1]"}, "must be a JSON object"),
        ({"name": "create_file", "arguments": {"file_path": "a", "content": 3}}, "needs content"),
        ({"name": "create_file", "arguments": {"file_path": "sales.csv/a", "content": ""}}, "is a file"),
        ({"name": "create_file", "arguments": {"file_path": "a/" * 200 + "b", "content": ""}}, "at most"),
        ({"name": "delete_file", "arguments": {"file_path": "/"}}, "is a folder"),
        (None, "no tool called"),
    ],
)
def test_a_bad_call_is_answered_with_an_error(run, function, told):
    log = run(Said(None, extra={"tool_calls": [{"function": function}]}), "Sorry.")
    call, answer = log.conversation[2]["tool_calls"][0], log.conversation[3]
    assert told in answer["content"]
    assert (answer["tool_call_id"], answer["is_error"], log.succeeded) == (call["id"], True, True)


@pytest.mark.parametrize(
    ("said", "form"),
    [
        (Said("Done.", extra={"reasoning_content": "Why."}), "reasoning_content"),
        (Said("Done.", extra={"reasoning": "Why."}), "reasoning"),
        (Said("Done.", extra={"reasoning_details": [{"type": "reasoning.text", "text": "Why."}]}), None),
        (
            Said("Done.", extra={"reasoning_details": [{"type": "reasoning.summary", "summary": "Why."}]}),
            None,
        ),
        (Said("<thinking>Why.</thinking>\nDone."), "thinking_tags"),
        (Said("Done. <think>Why.</think>"), "thinking_tags"),
        (Said("Why.</think>Done."), "thinking_tags"),
    ],
)
def test_reasoning_is_kept_apart_with_its_format(run, said, form):
    last = run(said).conversation[-1]
    assert (last["content"], last["reasoning"]) == ("Done.", "Why.")
    assert last["reasoning_format"] == (form or "reasoning_details")


def test_signed_thoughts_go_back_unchanged_and_the_logs_own_keys_do_not(run, model_server):
    signature = {"google": {"thought_signature": "c2ln"}}
    said = calling("list_files", path="/")
    said.extra["tool_calls"][0]["extra_content"] = signature
    said.extra |= {
        "extra_content": signature,
        "reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}],
    }
    run(said, "Done.")
    assert model_server.asked[1].body["messages"][2] == {"role": "assistant", "content": None} | said.extra


def test_calls_are_answered_though_the_provider_says_stop(run):
    message = {"role": "assistant"} | calling("list_files").extra
    log = run(Raw({"choices": [{"message": message, "finish_reason": "stop"}]}), "Done.")
    assert "sales.csv" in results(log)[0]
    assert log.conversation[-1]["content"] == "Done."


def test_a_run_ends_after_twenty_turns(run, model_server):
    model_server.answer = calling("list_files", path="/")
    log = run()
    assert (len(model_server.asked), log.succeeded) == (20, False)
    assert "20 turns" in log.error


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (Said("The rep", ending="cut_off"), "cut off"),
        (Said(None, ending="refused"), "content_filter"),
        (Fault(400, "No such tool format"), "No such tool format"),
        (Raw({"error": {"code": 400, "message": "Upstream failed"}}), "Upstream failed"),
    ],
)
def test_only_a_run_that_ends_with_stop_succeeds(run, answer, told):
    log = run(calling("list_files", path="/"), answer)
    assert not log.succeeded
    assert told in log.error
    assert len(results(log)) == 1


def test_a_stopped_run_makes_no_further_call(run, model_server):
    log = run(calling("list_files", path="/"), stopped=lambda: True)
    assert (len(model_server.asked), log.error) == (1, "It was stopped.")


def test_a_log_comes_back_from_its_session(run):
    log = run(calling("read_file", "To see.", file_path="sales.csv"), "Done.")
    back = RunLog.of(log.transcript())
    assert back.model_dump(exclude={"conversation", "started_at", "ended_at", "succeeded"}) == log.model_dump(
        exclude={"conversation", "started_at", "ended_at"}
    )
    assert back.transcript().messages == log.transcript().messages


@pytest.mark.parametrize("thinking", ["Hide it.", [{"type": "text", "text": "Hide it."}]])
def test_thinking_sent_as_a_part_of_the_content_is_reasoning(run, thinking):
    parts = [{"type": "thinking", "thinking": thinking}, {"type": "text", "text": "Done."}]
    last = run(Said(None, extra={"content": parts})).conversation[-1]
    assert (last["reasoning"], last["content"]) == ("Hide it.", "Done.")


def test_reasoning_under_several_keys_is_all_kept_and_none_of_it_twice(run):
    details = [
        {"type": "reasoning.summary", "summary": "A plan."},
        {"type": "reasoning.text", "text": "Hide it."},
    ]
    log = run(Said("Done.", extra={"reasoning": "A plan.", "reasoning_details": details}))
    assert log.conversation[-1]["reasoning"] == "A plan.\n\nHide it."


@pytest.mark.parametrize("ending", ["STOP", "end_turn"])
def test_a_gateways_own_word_for_stop_is_a_run_that_succeeded(run, ending):
    assert run(Raw({"choices": [{"message": {"content": "Done."}, "finish_reason": ending}]})).succeeded
