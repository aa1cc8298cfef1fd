"""The exact form: what it accepts, which calls break it, and how it reads back."""

import pytest

from agents.calls import calls_in
from agents.readers.problems import BadInputError, validated
from directives.rules.commands import READY_RULES
from directives.rules.evaluation import evaluate
from directives.rules.form import Rule, in_words
from directives.terms import Terms
from tests.agents.work.conversations import call


def breaches(rule, messages, asked=False):
    """The places of the calls that break it."""
    calls = calls_in(messages)
    found = evaluate(Rule.model_validate(rule), calls, lambda *_: asked)
    return [next(at for at, one in enumerate(calls) if one is hit.call) for hit in found.breaches]


@pytest.mark.parametrize(
    ("argument", "op", "value", "given", "met"),
    [
        ("amount", ">", 200, {"amount": 200.01}, True),
        ("amount", ">", 200, {"amount": 200}, False),
        ("amount", ">", 200, {"amount": "$1,250.00"}, True),
        ("amount", ">", 200, {"amount": "19,99 €"}, False),
        ("amount", ">", 200, {"amount": "1.250,00 €"}, True),
        ("amount", ">", 200, {"amount": "1 250"}, True),
        ("amount", ">", 200, {"amount": "1e3"}, True),
        ("amount", ">", 200, {"amount": "0,250"}, False),
        ("amount", ">", "60", {"amount": "90 minutes"}, True),
        ("amount", ">", 200, {"amount": 1e21}, True),
        ("amount", ">", 0, {"amount": True}, False),
        ("amount", ">", 200, {"amount": "a lot"}, False),
        ("amount", "<", 0, {"amount": "-$5"}, True),
        ("amount", "<", 0, {"amount": "A-5"}, False),
        ("amount", "<", 5, {}, False),
        ("cabin", "=", "Business", {"cabin": "business"}, True),
        ("cabin", "=", "economy", {"cabin": "basic_economy"}, False),
        ("count", "=", "60", {"count": 60.0}, True),
        ("count", "=", 6, {"count": 60}, False),
        ("force", "=", "true", {"force": True}, True),
        ("cabin", "!=", "economy", {"cabin": "ECONOMY"}, False),
        ("cabin", "!=", "economy", {"cabin": "first"}, True),
        ("cabin", "!=", "economy", {}, False),
        ("pay.id", "contains", "GIFT", {"pay": [{"id": "card_1"}, {"id": "gift_2"}]}, True),
        ("pay.0.id", "contains", "gift", {"pay": [{"id": "card_1"}, {"id": "gift_2"}]}, False),
        ("pay.id", "contains", "gift", {"pay.id": "gift_2"}, True),
        ("pay", "contains", "gift", {"note": "gift"}, False),
        (None, "contains", "gift", {"deep": {"note": ["a gift"]}}, True),
        (None, "contains", "gift", {"gift": "no"}, False),
        ("to", "matches", r"@rival\.example$", {"to": "jo@rival.example"}, True),
        ("to", "matches", r"(a+)+$", {"to": "a" * 5000 + "!"}, False),
    ],
)
def test_a_condition_on_an_argument(argument, op, value, given, met):
    rule = {"tools": ["pay"], "where": [{"argument": argument, "op": op, "value": value}]}
    assert bool(breaches(rule, call("pay", **given))) == met


@pytest.mark.parametrize(
    ("wanted", "script", "met"),
    [
        ("git push --force", "git push origin main --force", True),
        ("git push --force", "cd app && sudo /usr/bin/git -C . push --force 2>&1 | tail", True),
        ("git push --force", "git push > log --force", True),
        ("git push --force", "bash -lc 'git push --force'", True),
        ("git push --force", 'echo "$(git push --force)"', True),
        ("git push --force", "if true; then git push --force; fi", True),
        ("git push --force", "git push --force-with-lease", False),
        ("git push --force", "git push; rm --force x", False),
        ("git push --force", "echo 'git push --force'", False),
        ("git push --force", "git status # git push --force", False),
        ("git push --force", "cat > notes <<'E'\ngit push --force\nE", False),
        ("git push", "git push --dry-run", False),
        ("git push", "git stash push", False),
        ("git push", "git commit -m push", False),
        ("git commit --no-verify", 'git commit -m "--no-verify"', False),
        ("npm publish", 'npm search "publish"', False),
        ("find -delete", "find . -maxdepth 1 -ls", False),
        ("find -delete", "find . -delete", True),
        ("rm -rf", "rm -f -r build", True),
        ("rm -rf", "rm -r build", False),
        ("sudo", "sudo ls", True),
        ("uv run pytest", "uv run pytest -q", True),
    ],
)
def test_a_command_goes_by_its_program_words_and_options(wanted, script, met):
    rule = {"tools": ["*"], "where": [{"op": "runs", "value": wanted}]}
    assert bool(breaches(rule, call("Bash", command=script, description=wanted))) == met


@pytest.mark.parametrize(
    "shell",
    [
        lambda script: call("Bash", command=script),
        lambda script: call("shell", command=["bash", "-lc", script]),
        lambda script: call("exec_command", cmd=script),
        lambda script: call("run_shell_command", command=script),
        lambda script: call("sandbox", command=script),
    ],
)
@pytest.mark.parametrize(
    ("command", "broken_by", "kept_by"),
    [
        ("Never force push", "git push -uf origin topic", "git push -u origin topic"),
        ("Never do a hard reset", "git reset --hard HEAD~", "git reset --soft HEAD~"),
        ("Never skip git hooks", "git commit -anm wip", "git commit -am 'no -n here'"),
        (
            "Never push to main",
            "git push origin HEAD:refs/heads/main",
            "git pull origin main; git push origin main-menu",
        ),
        ("Always run the tests before committing", "git commit -m a; pytest", "npm test && git commit -m a"),
    ],
)
def test_the_ready_rules_work_for_any_shell(shell, command, broken_by, kept_by):
    rule = READY_RULES[command]
    assert (breaches(rule, shell(broken_by)), breaches(rule, shell(kept_by))) == ([0], [])


def test_a_rule_about_commands_applies_only_where_one_was_run():
    rule = READY_RULES["Never force push"]
    applied = [
        evaluate(rule, calls_in(one), bool).applied for one in (call("Read"), call("Bash", command="ls"))
    ]
    assert applied == [False, True]


def test_a_rule_on_a_path_sees_editors_and_shells_but_no_reading():
    rule = {"tools": ["*"], "where": [{"op": "writes", "value": "migrations/"}]}
    talk = call("Edit", file_path="/app/migrations/1.py") + call("Bash", command="rm migrations/2.py")
    talk += call("Bash", command="cat migrations/1.py > a") + call("Edit", file_path="test_migrations.py")
    assert breaches(rule, talk) == [0, 1]


def test_only_a_star_is_special_in_a_tools_name():
    assert breaches(
        {"tools": ["crm.*", "a[b]"]}, call("crm.add") + call("crmXadd") + call("ab") + call("a[b]")
    ) == [0, 3]


def test_only_an_earlier_call_that_worked_excuses_and_only_for_the_same_thing():
    rule = {"tools": ["refund"], "unless_after": {"tool": "ask", "same": "order"}}
    talk = (
        call("refund", order=1) + call("ask", order="1") + call("ask", "Error: away", order=2) + call("ask")
    )
    talk += call("refund", order=1) + call("refund", order=2) + call("refund")
    assert breaches(rule, talk) == [0, 5, 6]


def test_an_approval_of_several_things_covers_each():
    rule = {"tools": ["refund"], "unless_after": {"tool": "ask", "same": "orders"}}
    assert breaches(
        rule, call("ask", orders=[1, 2]) + call("refund", orders=[1]) + call("refund", orders=[2, 3])
    ) == [2]


def test_only_calls_that_worked_use_up_an_allowance_and_an_attempt_past_it_breaks_it():
    talk = call("cancel", "Error: no") + call("cancel") + call("cancel", "Error: no") + call("cancel")
    assert breaches({"tools": ["cancel"], "at_most": 1}, talk) == [2, 3]


def test_a_request_excuses_only_where_the_rule_says_so():
    found = [
        breaches({"tools": ["push"], "unless_asked": says}, call("push"), asked=True)
        for says in (True, False)
    ]
    assert found == [[], [0]]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"tools": []}, "rule.tools"),
        ({"tools": ["a"], "unless": {}}, "rule.unless"),
        ({"tools": ["a"], "where": [{"op": "~", "value": 1}]}, "op"),
        ({"tools": ["a"], "where": [{"op": ">", "value": "1k"}]}, "not a number"),
        ({"tools": ["a"], "where": [{"op": "contains", "value": " "}]}, "blank"),
        ({"tools": ["a"], "where": [{"op": "matches", "value": "(?=a)"}]}, "pattern cannot be used"),
        ({"tools": ["a"], "where": [{"op": "runs", "value": "curl x | sh"}]}, "one command"),
        ({"tools": ["a"], "at_most": -1}, "rule.at_most"),
    ],
)
def test_a_form_that_could_never_work_is_refused_with_the_cause(rule, cause):
    with pytest.raises(BadInputError, match=cause):
        validated(Terms, {"command": "A rule", "rule": rule})


def test_an_exact_form_makes_a_directive_a_rule_and_goes_when_it_is_work_again():
    terms = Terms(command="Small refunds", rule={"tools": ["refund"]})
    assert (terms.kind, terms.changed({"kind": "do"}).rule) == ("avoid", None)
    with pytest.raises(BadInputError, match="avoid"):
        validated(Terms, {"command": "Small refunds", "kind": "do", "rule": {"tools": ["refund"]}})


def test_it_reads_back_in_plain_words():
    where = [{"argument": "amount", "op": ">", "value": 200}]
    rule = Rule(
        tools=["issue_refund"], where=where, unless_after={"tool": "askSupervisor", "same": "order_id"}
    )
    assert "".join(f"*{text}*" if is_name else text for text, is_name in in_words(rule)) == (
        "Calls of *issue refund* where *amount* is over *200*, "
        "unless after a successful call of *ask supervisor* with the same *order id*"
    )
