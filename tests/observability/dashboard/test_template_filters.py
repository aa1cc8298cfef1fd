from datetime import date

import pytest

from observability.dashboard.template_filters import isolated, through, with_tool_names

HEBREW = "שלחתי 20 קופונים (VIP)"


def test_a_right_to_left_quotation_is_isolated_inside_its_marks():
    assert isolated(f"It said “{HEBREW}”, 3 times.") == f"<bdi>It said “<bdi>{HEBREW}</bdi>”, 3 times.</bdi>"


def test_text_that_runs_left_to_right_gets_no_markup():
    assert isolated("It said “請求書 🎉”.") == "It said “請求書 🎉”."


@pytest.mark.parametrize("typeset", [isolated, with_tool_names])
@pytest.mark.parametrize("beside", ["", HEBREW])
def test_an_agents_markup_stays_text(typeset, beside):
    shown = typeset(f"“<img src=a_b>{beside}” <script>")
    assert "&lt;img src=" in shown
    assert "<img" not in shown
    assert "<script" not in shown


def test_tool_names_are_set_as_code_and_other_words_are_not():
    assert (
        with_tool_names("Passes “lead_id” to crm.update_lead")
        == "Passes “lead_id” to <code>crm.update_lead</code>"
    )


@pytest.mark.parametrize(
    ("first", "said"),
    [
        (date(2020, 12, 20), "20 December 2020"),
        (date(2020, 12, 14), "14 to 20 December 2020"),
        (date(2019, 12, 14), "14 December 2019 to 20 December 2020"),
    ],
)
def test_a_range_of_days_names_its_month_once(first, said):
    assert through(first, date(2020, 12, 20)) == said
