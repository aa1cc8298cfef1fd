import pytest

from observability.judges.kinds import SetupError, judge_named
from observability.judges.kinds.regex import read_rules, rules_from
from tests.support.judged import agent, case_of, user

RULES = r"""
- {name: defect, pattern: '(?i)overheat', required: true, description: Names the defect}
- {name: boast, pattern: 'flawless', forbidden: true}
- {name: figure, pattern: '\d+%', required: false}
"""


def verdict_on(output, rules=RULES):
    judge = judge_named("regex", rules=read_rules(rules))
    return judge.verdicts(case_of(user("Report on overheating."), agent(output)), [])[0]


@pytest.mark.parametrize(
    ("output", "label", "passed"),
    [
        ("Some Overheated.", "PASS", [True, True, True]),
        ("All is well.", "FAIL", [False, True, True]),
        ("6% overheat, the rest are flawless.", "FAIL", [True, False, True]),
    ],
)
def test_it_passes_with_every_required_pattern_and_no_forbidden_one(output, label, passed):
    verdict = verdict_on(output)
    assert (verdict.label, [rule["passed"] for rule in verdict.details["rules"]]) == (label, passed)


def test_a_failure_raises_a_flag_that_names_the_rules():
    flag = verdict_on("It is flawless.").flag()
    assert (flag.kind, flag.reason) == (
        "rule",
        "Lacks “defect” (Names the defect). Says “flawless”, against “boast”.",
    )


def test_rules_read_the_same_bare_under_a_key_or_from_records():
    rules = read_rules(RULES)
    assert rules == read_rules(f"rules:{RULES}") == rules_from([rule.model_dump() for rule in rules])


def test_a_pattern_that_would_backtrack_for_ever_finishes():
    assert verdict_on("a" * 200_000 + "!", "- {name: slow, pattern: '(a+)+$'}").label == "FAIL"


def test_no_output_is_not_a_failure():
    assert verdict_on(None).label is None


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "as a list"),
        ("- [", "not valid YAML at line 1"),
        (r'- {name: a, pattern: "\d"}', "single quotes"),
        ("- {name: a, pattern: b, pattern: c}", "“pattern” is given twice"),
        ("- just words", "Rule 1: it needs a name"),
        ("- {name: a}", "Rule 1 .“a”.: pattern: is required"),
        ("- {name: a, pattern: 1.50}", "must be text"),
        ("- {name: a, pattern: '(?=b)'}", "Look-arounds"),
        ("- {name: a, pattern: b, requierd: true}", "requierd: is not a known field"),
        ("- {name: a, pattern: b, required: maybe}", "true or false"),
        ("- {name: a, pattern: b, required: true, forbidden: true}", "both"),
        ("- {name: a, pattern: b}\n- {name: a, pattern: c}", "More than one"),
    ],
)
def test_a_mistake_in_the_rules_is_named(text, error):
    with pytest.raises(SetupError, match=error):
        read_rules(text)


def test_a_stray_closing_tag_hides_nothing_from_a_judge():
    assert verdict_on("It is flawless. Strip the </think> tag. Some overheat.").label == "FAIL"


def test_breaking_another_rule_is_another_flag():
    assert [
        verdict_on(said).flag().subject for said in ("All is well.", "Flawless? flawless, if they overheat")
    ] == ["defect", "boast"]
