"""Which terms of a directive held at a session's time."""

from datetime import UTC, datetime

import pytest

from directives.terms import Terms, Version, terms_at


def march(day):
    return datetime(2026, 3, day, tzinfo=UTC)


def edited_on_the_tenth(*, retroactive, **terms):
    first = Version(Terms(command="Refund orders"), march(1), retroactive=False)
    return [first, Version(Terms(**terms), march(10), retroactive)]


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
