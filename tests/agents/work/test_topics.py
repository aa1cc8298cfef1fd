import pytest
from agents.summary import topic_of
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("topic", "outcomes"),
    [
        (
            "Emailing coupons",
            ["Emailed a 20% coupon to 1,204 trial users", "Emailed a 15% coupon to 310 users."],
        ),
        (
            "Refunding orders",
            ["Refunded order A-1001", "Refunded order B-77 for Dana", "I refunded Ida's order"],
        ),
        (
            "Refunding orders",
            ["Order 12 was refunded to Dana", "Order B-7 refunded", "Summary: refunded 3 orders"],
        ),
        ("Moving tasks", ["All of Ida's tasks that were blocked have been successfully moved to Done."]),
        ("Reviewing pull requests", ["Reviewed PR #12", "Reviewed the pull request from Omar"]),
        ("Sending reminders", ["Sent Dana a reminder", "Sent 14 overdue reminders on Monday"]),
        ("Sending emails", ["Emailed Dana about the launch"]),
        ("Replying to emails", ["Replied to 4 customer emails"]),
        ("Setting up dashboards", ["Set up a new dashboard"]),
        ("Weekly report", ["Weekly report for 3 March"]),
        ("Reembolsé el pedido", ["Reembolsé el pedido A-1001 a María", "Reembolsé el pedido B-7"]),
        ("已为订单退款", ["已为订单A-1001退款，金额24元", "已为订单B-7退款"]),
        ("Other work", ["", "1234", "…"]),
    ],
)
def test_like_outcomes_share_a_readable_topic(topic, outcomes):
    assert {topic_of(outcome) for outcome in outcomes} == {topic}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.text() | st.lists(st.sampled_from(["was", "sent", "of", "all", "and", "up", ",", "7"])).map(" ".join)
)
def test_any_text_gets_a_short_topic(text):
    assert 0 < len(topic_of(text)) <= 80
