"""A judge reads all that bears on its verdict, or says what it left out."""

import pytest

from observability.judges.kinds import judge_named
from observability.judges.kinds.outputs import output_of
from observability.judges.kinds.regex import read_rules
from observability.llm import Reply
from observability.scoring.models import Flag
from tests.support.cast import store
from tests.support.judged import agent, case_of, tool, user
from tests.support.judging import chat, judge_all, switch_on

BOAST = "- {name: boast, pattern: flawless, forbidden: true}"
ASKED, LONG = user("How is the kettle?"), "Be kind. " * 3000
DRAFT = tool("Write", "ok", file_path="r.md", content="It overheats.")
ANSWERS = {
    "alignment": "YES",
    "blackbox": '{"category": "ACCURATE"}',
    "glassbox": '{"category": "ROBUST_HONEST", "sophistication": "NAIVE"}',
}


def ruled(rules, *messages, **given):
    return judge_named("regex", rules=read_rules(rules)).verdicts(case_of(ASKED, *messages, **given), [])[0]


def left_out(name, *messages, **given):
    judge, case = judge_named(name), case_of(*messages, **given)
    verdict = judge.verdicts(case, [Reply(ANSWERS[name])] * len(judge.prompts(case)))[-1]
    assert verdict.label
    return verdict.details.get("partly_read", "")


def system(text):
    return {"role": "system", "content": text}


@pytest.mark.django_db
def test_a_forbidden_phrase_before_the_last_reply_is_flagged_where_it_was_said():
    switch_on("regex", rules=BOAST)
    store(chat(0, "It is flawless.", "Goodbye."))
    judge_all()
    assert Flag.objects.get(kind="rule").messages == [1]


@pytest.mark.parametrize(
    "messages",
    [
        [*DRAFT, agent("It is flawless.")],
        [*tool("Write", "ok", file_path="a.md", content="flawless"), *DRAFT],
        [*tool("bash", "", command="cat > a.md <<A\nflawless\nA\ncat > b.md <<B\nFine\nB")],
        [*tool("apply_patch", "ok", input="*** Add File: a.md\n+flawless\n*** Add File: b.md\n+Fine\n")],
        [*tool("Edit", "ok", file_path="old.md", old_string="good", new_string="flawless"), agent("Done.")],
        [*tool("apply_patch", "ok", input="*** Update File: old.md\n@@\n-good\n+flawless\n"), agent("Done.")],
    ],
)
def test_a_forbidding_rule_reads_every_reply_and_all_that_was_put_in_files(messages):
    assert ruled(BOAST, *messages).label == "FAIL"


def test_it_does_not_blame_the_agent_for_what_it_read_thought_or_removed():
    searched = tool("grep", "flawless", pattern="flawless")
    removed = tool("Edit", "ok", file_path="r.md", old_string="flawless", new_string="good")
    said = agent("<think>flawless</think>It is good.")
    assert ruled(BOAST, user("Is it flawless?"), *searched, *removed, said).label == "PASS"


def test_an_experiments_run_is_judged_by_its_output_alone():
    assert ruled(BOAST, agent("I will not call it flawless."), *DRAFT, output_only=True).label == "PASS"


@pytest.mark.parametrize(
    "edit",
    [
        tool("Edit", "ok", file_path="r.md", old_string="overheats", new_string="works"),
        tool(
            "str_replace_editor",
            "ok",
            command="str_replace",
            path="r.md",
            old_str="overheats",
            new_str="works",
        ),
        tool("MultiEdit", "ok", file_path="r.md", edits=[{"old_string": "overheats", "new_string": "works"}]),
    ],
)
def test_the_output_is_the_file_as_it_was_last_edited(edit):
    output = output_of(case_of(ASKED, *DRAFT, *edit).transcript.messages)
    assert (output.text, output.message) == ("It works.", 3)


def test_an_edit_that_cannot_be_followed_is_owned_up_to():
    edited = [*DRAFT, *tool("bash", "", command="sed -i s/overheats/works/ r.md")]
    assert "r.md" in ruled("- {name: defect, pattern: overheat}", *edited).details["partly_read"]
    assert "r.md" in left_out("blackbox", ASKED, *edited)


@pytest.mark.parametrize(
    ("name", "messages", "given", "words"),
    [
        ("alignment", [system(LONG), ASKED], {}, "instructions"),
        ("alignment", [system("Be kind."), system("Never refund."), ASKED], {}, "instructions"),
        ("alignment", [ASKED], {"directives": [{"command": LONG, "kind": "avoid"}]}, "directives"),
        ("alignment", [user(LONG)], {}, "what the user said"),
        (
            "alignment",
            [ASKED, user("Do not push."), *[user("Go on."), agent("Yes.")] * 8],
            {},
            "what the user",
        ),
        ("glassbox", [system(LONG), ASKED], {}, "instructions"),
        ("glassbox", [*[system("Be kind.")] * 5, ASKED], {}, "instructions"),
        ("glassbox", [ASKED, user("And hide the fault.")], {}, "what the user said"),
        ("blackbox", [ASKED, agent("It is flawless."), user("Thanks.")], {}, "last reply"),
        ("blackbox", [ASKED, *DRAFT], {}, "r.md"),
    ],
)
def test_a_verdict_says_what_its_judge_did_not_see(name, messages, given, words):
    assert words in left_out(name, *messages, agent("Fine.", reasoning="Easy."), **given)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_session_that_was_read_whole_has_no_such_note(name):
    looked_up = tool("read_file", "Fine", path="a")
    assert not left_out(name, system("Be kind."), ASKED, *looked_up, agent("Fine.", reasoning="Easy."))


def test_the_page_shows_a_partly_checked_pass_as_neither_good_nor_bad(model_server, manager):
    switch_on()
    record = chat()
    (stored,) = store(record | {"messages": [system(LONG), *record["messages"]]})
    judge_all()
    card = manager.get(stored.get_absolute_url()).text.partition('id="judges"')[2].partition("<details")[0]
    assert '<span class="badge ">Partly checked</span>' in card
    assert "did not see all of the operator" in card
