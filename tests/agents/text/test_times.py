from datetime import UTC, datetime

import pytest

from agents.text.times import read_time


@pytest.mark.parametrize(
    "written",
    [
        "2026-04-13",
        "20260413",
        "202604130000",
        20260413000000,
        "13/04/2026",
        "4/13/2026",
        "13.04.2026",
        "2026/04/13",
        "13 Apr 2026",
        "Mon, 13 Apr 2026 02:00:00 +0200",
        "April 13, 2026 12:00 AM UTC",
        "13 Apr 2026 3:00 GMT+3",
        1776038400,
        "1776038400000",
    ],
)
def test_a_time_with_one_meaning_is_read(written):
    assert read_time(written) == datetime(2026, 4, 13, tzinfo=UTC)


def test_a_year_first_date_is_year_month_day():
    assert read_time("2026/01/02").month == 1


@pytest.mark.parametrize(
    "written", ["01/02/2026", "46125", "13 April", "Monday", "13 Apr 2026 9:00 CST", True, []]
)
def test_a_time_that_would_need_a_guess_is_refused(written):
    with pytest.raises(ValueError, match=r"must be a time|day or the month"):
        read_time(written)
