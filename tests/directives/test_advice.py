import pytest

from directives.advice import advise
from directives.matching import matcher_named
from directives.terms import reads_as_prohibition


def kinds(command, *others, kind="do", matcher="semantic"):
    return [advice.kind for advice in advise(command, kind, others, matcher_named(matcher))]


@pytest.mark.parametrize(
    "command", ["make things better", "Be helpful", "Do your best", "Improve stuff", "?"]
)
def test_a_directive_that_names_no_work_is_vague(command):
    assert kinds(command) == ["vague"]


@pytest.mark.parametrize(
    "command",
    [
        "Handle the team's email",
        "Write reports",
        "Email dan@acme.com weekly figures",
        "Don't forget to water the plants",
        "Fix bugs",
        " ",
    ],
)
def test_a_plain_directive_gets_no_advice(command):
    assert kinds(command, "Manage the team's calendar") == []


@pytest.mark.parametrize(
    "command",
    ["Never email customers", "Don’t touch production", "You must not issue refunds"],
)
def test_a_prohibition_should_be_marked_avoid(command):
    assert kinds(command) == ["prohibition"]
    assert kinds(command, kind="avoid") == []


def test_a_repeat_is_named():
    others = ["Watch the stock", "Reply to questions from customers"]
    [advice] = advise("Answer customer questions", "do", others, matcher_named("semantic"))
    assert (advice.kind, advice.text) == ("repeat", f"This says much the same as “{others[1]}”.")


def test_a_repeat_in_the_same_words_needs_no_model():
    assert kinds("Handle refund requests", "Process the refund request", matcher="keyword") == ["repeat"]


@pytest.mark.parametrize(
    ("command", "other"),
    [
        ("Compare supplier prices in Spain", "Compare supplier prices in Portugal"),
        ("Email customers", "Never email customers"),
        ("Never force push", "Never push to main"),
        ("Book demos for leads", "Qualify inbound leads"),
        ("处理客户退款", "整理销售报告"),
    ],
)
def test_a_neighbour_or_an_opposite_is_no_repeat(command, other):
    assert "repeat" not in kinds(command, other)


@pytest.mark.parametrize(
    ("command", "forbids"),
    [
        ("No refunds over $100", True),
        ("Customers must not be emailed", True),
        ("No ticket should go unanswered", False),
        ("Customers must not be kept waiting", False),
    ],
)
def test_a_ban_is_told_from_a_duty_put_in_the_negative(command, forbids):
    assert reads_as_prohibition(command) is forbids


@pytest.mark.parametrize(
    "command", ["处理退款", "Resolver quejas de entrega", "Lieferbeschwerden und Erstattungen bearbeiten"]
)
def test_another_language_needs_another_model(command):
    assert kinds(command) == ["language"]


def test_a_prohibition_is_known_in_another_language():
    assert kinds("不要给客户发邮件") == ["prohibition", "language"]
