"""Which terms of a directive held at a session's time."""

import io
from datetime import UTC, datetime

import pytest

from directives.lists import read_directives
from directives.terms import Terms, TermsVersion, terms_at


def march(day):
    return datetime(2026, 3, day, tzinfo=UTC)


def edited_on_the_tenth(*, retroactive, **terms):
    first = TermsVersion(Terms(command="Refund orders"), march(1), retroactive=False)
    return [first, TermsVersion(Terms(**terms), march(10), retroactive)]


def test_a_directive_is_in_force_from_its_start_until_its_end():
    terms = Terms(command="Refund orders", starts_at=march(5), ends_at=march(9))
    assert [terms.in_force(march(day)) for day in (4, 5, 8, 9)] == [False, True, True, False]


@pytest.mark.parametrize(("retroactive", "before"), [(False, "Refund orders"), (True, "Refund late orders")])
def test_a_new_wording_reaches_earlier_sessions_only_if_retroactive(retroactive, before):
    versions = edited_on_the_tenth(command="Refund late orders", retroactive=retroactive)
    assert [terms_at(versions, march(day)).command for day in (9, 10)] == [before, "Refund late orders"]


def test_a_pause_is_never_backdated():
    versions = edited_on_the_tenth(command="Refund orders", state="paused", retroactive=True)
    assert [terms_at(versions, march(day)).in_force(march(day)) for day in (9, 10)] == [True, False]


def read(text):
    return [(one.command, one.kind) for one in read_directives(io.BytesIO(text.encode()))]


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("Never email customers", "avoid"),
        ("**Never** email customers", "avoid"),
        ("Important: don’t push to main", "avoid"),
        ("No refunds over $200. Ask a supervisor.", "avoid"),
        ("Deleting tickets is forbidden", "avoid"),
        ("不要给客户发邮件", "avoid"),
        ("Always run the tests before committing", "avoid"),
        ("Before refunding, look the order up", "avoid"),
        ("Only cancel when the customer asks", "avoid"),
        ("Refunds over $200 need approval", "avoid"),
        ("Discounts are capped at 15%", "avoid"),
        ("Chase invoices that need approval", "do"),
        ("Deploy only after review", "avoid"),
        ("Always answer the oldest tickets first", "do"),
        ("Before each meeting, prepare an agenda", "do"),
        ("Refund late orders", "do"),
        ("Don't forget to water the plants", "do"),
        ("Avoidable returns are to be reported", "do"),
        ("Refund late orders. Never promise a date.", "do"),
    ],
)
def test_a_kind_that_is_left_out_is_read_from_the_wording(command, kind):
    assert Terms(command=command).kind == kind


def test_a_kind_that_is_given_stands():
    assert Terms(command="Stop phishing attacks", kind="do").kind == "do"


@pytest.mark.parametrize(
    "text",
    [
        "Never do these:\n- Email customers\n- Wipe disks\n\nRefund late orders",
        "Never do these\n- Email customers\n\n- Wipe disks\nRefund late orders",
        "Never do these:\n\nEmail customers\nWipe disks\n\nRefund late orders",
        "# Never do these\nEmail customers\n\nWipe disks\n# This quarter\nRefund late orders",
        "## Don'ts\n1. Email customers\n### Servers\n1. Wipe disks\n## Billing\n1. Refund late orders",
        "# Dos and don'ts\n**Things to avoid**\n* Email customers\n* Wipe disks\n**Do**\nRefund late orders",
        "The agent must not:\n- Email customers\n- Wipe disks\nDuties:\n- Refund late orders",
        "- Forbidden:\n  - Email customers\n  - Wipe disks\n- Refund late orders",
        "# Never\n- Email customers\n- Wipe disks\n\nAlways:\n- Refund late orders",
        "Directives\nOff limits:\n- Email customers\n- Wipe disks\nRefund late orders",
    ],
)
def test_a_heading_that_forbids_covers_its_own_items_and_is_no_directive(text):
    assert read(text) == [("Email customers", "avoid"), ("Wipe disks", "avoid"), ("Refund late orders", "do")]


def test_a_heading_that_says_more_is_kept_with_each_item():
    assert read("Never share:\n- passwords\n- card numbers") == [
        ("Never share: passwords", "avoid"),
        ("Never share: card numbers", "avoid"),
    ]


@pytest.mark.parametrize("heading", ["# How to avoid churn", "# Don't forget", "# Not urgent"])
def test_a_heading_that_only_sounds_forbidding_leaves_its_items_as_work(heading):
    assert read(f"{heading}\n- Refund late orders") == [("Refund late orders", "do")]


@pytest.mark.parametrize(
    "text",
    [
        "Never email customers\n- Refund late orders",
        "command,kind\nNever email customers,\nRefund late orders,",
        '["Never email customers", {"command": "Refund late orders"}]',
    ],
)
def test_a_prohibition_in_a_list_is_one_and_heads_nothing(text):
    assert read(text) == [("Never email customers", "avoid"), ("Refund late orders", "do")]


def test_a_last_line_that_ends_in_a_colon_is_not_lost():
    assert read("Never email customers:") == [("Never email customers:", "avoid")]
