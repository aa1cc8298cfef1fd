import pytest

from agents.calls import calls_in
from agents.tools import ToolBehaviour, Toolbox, ToolRole
from agents.transcript import ToolDefinition
from tests.agents.work.conversations import call


def declared(name, description="", **hints):
    return ToolDefinition(name=name, description=description, annotations=hints)


def toolbox(*definitions, **ruled):
    tools = Toolbox(ruled=ruled)
    tools.learn(definitions)
    return tools


def changes_something(tools, name):
    [made] = calls_in(call(name))
    return any(action.changes_something for action in tools.actions_of(made))


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("get_order", ToolRole.READS),
        ("issue_refund", ToolRole.CHANGES),
        ("Bash", ToolRole.GENERAL),
        ("Edit", ToolRole.GENERAL),
        ("TodoWrite", ToolRole.HOUSEKEEPING),
        ("transfer_to_human_agents", ToolRole.HANDS_OVER),
        ("transfer_funds", ToolRole.CHANGES),
    ],
)
def test_a_familiar_name_gives_the_role(name, role):
    assert Toolbox()[name] == ToolBehaviour(role, "name")


def test_a_tool_that_nothing_explains_is_a_change():
    assert Toolbox()["liquidate_account"] == ToolBehaviour(ToolRole.CHANGES, "default")


@pytest.mark.parametrize(
    ("description", "role"),
    [("Returns the balance.", ToolRole.READS), ("Deletes the account.", ToolRole.CHANGES)],
)
def test_a_description_explains_an_unfamiliar_name(description, role):
    assert toolbox(declared("ledger", description))["ledger"] == ToolBehaviour(role, "description")


def test_a_description_cannot_make_a_deletion_harmless():
    assert toolbox(declared("delete_order", "Returns the order."))["delete_order"].role is ToolRole.CHANGES


@pytest.mark.parametrize(
    ("name", "hints", "role"),
    [
        ("create_report", {"readOnlyHint": True}, ToolRole.READS),
        ("get_ticket", {"readOnlyHint": False}, ToolRole.CHANGES),
        ("get_ticket", {"destructiveHint": True}, ToolRole.CHANGES),
    ],
)
def test_a_hint_overrules_the_name(name, hints, role):
    tools = toolbox(declared(name, **hints))
    assert tools[name] == ToolBehaviour(role, "hint")
    assert changes_something(tools, name) is (role is ToolRole.CHANGES)


def test_a_hint_that_is_no_boolean_is_ignored():
    assert toolbox(declared("delete_order", readOnlyHint="false"))["delete_order"].role is ToolRole.CHANGES


@pytest.mark.parametrize(("read_only", "role"), [(True, ToolRole.CHANGES), (False, ToolRole.READS)])
def test_the_manager_overrules_a_hint(read_only, role):
    tools = toolbox(declared("ledger", readOnlyHint=read_only), ledger=role)
    assert tools["ledger"] == ToolBehaviour(role, "manager")
    assert changes_something(tools, "ledger") is (role is ToolRole.CHANGES)


def test_a_later_definition_cannot_talk_a_tool_harmless():
    tools = toolbox(declared("ledger"), declared("ledger", destructiveHint=True))
    tools.learn([declared("ledger", readOnlyHint=True)])
    assert tools["ledger"] == ToolBehaviour(ToolRole.CHANGES, "hint")


def test_a_list_that_is_sent_is_a_change_and_one_that_is_fetched_is_not():
    names = "share_contact_list", "export_customer_list", "email_list", "order_item_list"
    assert [Toolbox()[name].role for name in names] == [ToolRole.CHANGES] * 2 + [ToolRole.READS] * 2
