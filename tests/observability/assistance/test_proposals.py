"""Exact forms and directives that a model proposes, and a manager accepts."""

import pytest

from agents.models import Session
from directives.models import Directive
from observability.accounts.activity import COMMAND_LINE
from observability.assistance.models import Policy
from observability.privacy.actions import erase_session
from observability.scoring.models import Flag, ModelDraft
from tests.support.assisting import assist_all, switch_on
from tests.support.cast import DESK, assign, conversation, reply, scored, tool, user
from tests.support.pages import words_on

pytestmark = pytest.mark.django_db

GERMAN_RULE = "Keine Erstattungen über 200 Euro"
OVER_200 = {"tools": ["issue_refund"], "where": [{"argument": "amount", "op": ">", "value": 200}]}
PROMPT = "You handle **refunds** for late orders.\nYou must not promise\ndelivery dates."
PAGE = f"/agents/{DESK}/proposals/"


@pytest.fixture(scope="module", autouse=True)
def _a_refund(module_db):
    talk = [user("Please refund my order"), *tool("issue_refund", amount=350), reply("I have refunded it.")]
    scored(conversation(0, {"role": "system", "content": PROMPT}, *talk))


def drafted(model_server, command, **said):
    directive = assign(command)
    switch_on(model_server, drafts={"directives": [{"number": 1} | said]})
    assist_all()
    return directive


def decide(manager, **choice):
    page = manager.post(f"/drafts/{ModelDraft.objects.get().pk}/", choice, follow=True)
    assist_all()
    return page


def test_a_rule_in_another_language_is_drafted_and_binds_only_once_accepted(model_server, manager):
    directive = drafted(model_server, GERMAN_RULE, kind="avoid", rule=OVER_200 | {"block": True})
    for page in ("/directives/", f"/agents/{DESK}/work/"):
        assert "as a rule: Calls of issue refund where amount is over 200" in words_on(manager.get(page))
    assert not Flag.objects.filter(kind="forbidden_work").exists()

    assert "as a rule" not in words_on(decide(manager, accept=""))
    directive.refresh_from_db()
    assert (directive.kind, directive.rule) == ("avoid", OVER_200)
    assert Flag.objects.open().get(kind="forbidden_work").session == Session.objects.get()


def test_a_target_is_drafted_with_its_date(model_server, manager):
    target = {"measure": "handed_over", "at_most": 0.15}
    drafted(model_server, "Reduce handovers from 38% to 15%", kind="target", target=target, due="2031-01-15")
    assert "as a target: Handovers at most 15% by 15 January 2031" in words_on(manager.get("/directives/"))
    decide(manager, accept="")
    assert [(one.target, str(one.due_on)) for one in Directive.objects.all()] == [(target, "2031-01-15")]


def test_a_draft_that_is_declined_or_outdated_changes_nothing(model_server, manager, api):
    directive = drafted(model_server, GERMAN_RULE, kind="avoid", rule=OVER_200)
    assert "as a rule" not in words_on(decide(manager))
    ModelDraft.objects.update(declined=False)
    api.patch(f"/directives/{directive.pk}", {"command": "Erstattungen bearbeiten"})
    assert "changed meanwhile" in words_on(decide(manager, accept=""))
    assert Directive.objects.get().kind == "do"


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({"rule": {"tools": ["send_money"]}}, "a tool that does not exist"),
        ({"applies_to": ["send_money"]}, "a tool that does not exist"),
        ({"rule": OVER_200 | {"unless_after": {"tool": "ask_boss"}}}, "a tool that does not exist"),
        (
            {"rule": OVER_200 | {"where": [{"argument": "sum", "op": ">", "value": 1}]}},
            "an argument that does",
        ),
        ({"rule": OVER_200 | {"where": [{"op": "about", "value": 1}]}}, "not of the shape"),
        ({"rule": OVER_200, "kind": "do"}, "another kind"),
        ({"kind": "target", "target": {"measure": "score:joy", "at_least": 1}}, "a score that does not"),
        ({"kind": "target", "target": {"measure": "done", "at_least": 1}, "due": "0001-01-01"}, "the shape"),
        ({"number": 2}, "a directive that does not exist"),
    ],
)
def test_an_invented_draft_is_not_offered(model_server, manager, said, cause):
    drafted(model_server, GERMAN_RULE, **{"kind": "avoid"} | said)
    assert "A language model reads" not in words_on(manager.get("/directives/"))
    assert cause in words_on(manager.get("/assistance/"))


PROPOSED = [
    {"kind": "do", "command": "Refund late orders", "quote": "handle refunds for late orders"},
    {"kind": "avoid", "command": "Give no delivery dates", "quote": "must not promise delivery dates"},
]


@pytest.mark.parametrize("sent", [{"text": PROMPT}, {"from_prompt": ""}])
def test_directives_are_proposed_from_a_text_and_each_accepted_with_a_click(model_server, manager, sent):
    switch_on(model_server, policies={"directives": PROPOSED})
    assert "is reading it" in words_on(manager.post(PAGE, sent, follow=True))
    assist_all()
    assert not Directive.objects.exists()
    for command in ("Give no delivery dates", "Give no delivery dates", "Do whatever you like"):
        manager.post(f"{PAGE}accept/", {"command": command})
    assert list(Directive.objects.values_list("command", "kind")) == [("Give no delivery dates", "avoid")]


def test_a_proposal_that_quotes_what_the_text_does_not_say_spoils_the_reply(model_server, manager):
    invented = {"kind": "do", "command": "Sell insurance", "quote": "offer insurance"}
    switch_on(model_server, policies={"directives": [*PROPOSED, invented]})
    manager.post(PAGE, {"text": PROMPT})
    assist_all()
    page = words_on(manager.get(PAGE))
    assert ("was of no use" in page, "Refund late orders" in page) == (True, False)


def test_no_text_is_taken_while_it_is_off_and_a_system_prompt_goes_with_its_session(model_server, manager):
    manager.post(PAGE, {"text": PROMPT})
    assert not Policy.objects.exists()
    switch_on(model_server)
    manager.post(PAGE, {"from_prompt": ""})
    assert Policy.objects.get().text == PROMPT
    erase_session(Session.objects.get(), by=COMMAND_LINE)
    assert not Policy.objects.exists()
