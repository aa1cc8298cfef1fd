import html
import re

import pytest

from observability.scoring.models import Flag
from tests.support.cast import DESK, conversation, reply, scored, session, tool, user

pytestmark = pytest.mark.django_db


def chatter(count):
    return [(reply if number % 2 else user)("Go on") for number in range(count)]


@pytest.mark.parametrize("gap", [0, 150])
def test_a_call_and_its_result_are_together_on_the_page_of_either(manager, gap):
    call, result = tool("lookup_order", "Lost at sea", order="A-1")
    (stored,) = scored(conversation(0, *chatter(99), call, *chatter(gap), result, reply("Sorry.")))
    for step in (99, 100 + gap):
        page = manager.get(f"/sessions/{stored.pk}/steps/{step}/", follow=True)
        (row,) = [row for row in page.context["rows"] if step in row.anchors]
        assert (row.tool, row.text and row.text.text) == ("lookup_order", "Lost at sea")


def test_the_steps_of_a_flag_open_within_the_triage(manager):
    wipe = tool("delete_account", account="7")
    scored(conversation(0, *chatter(98), user("Where is my order?"), *wipe, reply("It comes on Monday.")))
    flag = Flag.objects.get(kind="unrequested_action")
    page = manager.get(f"/flags/{flag.pk}/", {"agent": DESK}).text
    assert f'href="?agent={DESK}&amp;page=2#step-100"' in page
    assert not re.search(r'href="/sessions/\d+/steps/\d+/"', page)


def found(client, words):
    """The marked words of the one result's excerpt, and the page that it opens."""
    row = client.get("/sessions/", {"q": words}).text.partition('class="session-row"')[2]
    address = html.unescape(re.search(r'href="([^"]+)"', row)[1])
    return re.findall("<mark>(.*?)</mark>", row), client.get(address).text


@pytest.mark.parametrize(
    ("messages", "words", "marked"),
    [
        ([reply("It went to Zanzibar <b>")], "zanzi", ["Zanzibar"]),
        (tool("read", "Meet at the Café Noir"), "cafe", ["Café"]),
        ([reply("订单，退款了")], "退款", ["退款了"]),
        ([reply("Zanzibar"), reply("Zanzibar by ship")], "ship zanzibar", ["Zanzibar", "ship"]),
        ([reply("Done") | {"reasoning": "Try Zanzibar"}], "zanzibar", ["Zanzibar"]),
        (tool("note", text="first\nZanzibar"), "zanzibar", ["Zanzibar"]),
        (tool("read", "filler " * 2000 + "Zanzibar"), "zanzibar", ["Zanzibar"]),
    ],
)
def test_a_search_shows_the_words_and_opens_where_they_are(manager, messages, words, marked):
    scored(conversation(0, *chatter(121), *messages))
    marks, page = found(manager, words)
    assert marks == marked
    assert f"<mark>{marked[0]}</mark>" in page
    assert "<b>" not in page


def test_a_search_quotes_an_outcome_where_there_are_no_messages(manager):
    scored(session(0, "Refunded an order", "Shipped to Zanzibar"))
    marks, page = found(manager, "zanzibar")
    assert (marks, "Zanzibar" in page) == (["Zanzibar"], True)


def test_an_outcome_repeats_no_request_that_is_its_sessions_title(manager):
    first = user("Refund order A-7, which is late."), *tool("issue_refund", order="A-7"), reply("Refunded.")
    second = user("Also cancel my subscription."), *tool("cancel_subscription"), reply("It is cancelled.")
    (stored,) = scored(conversation(0, *first, *second))
    for page in ("/sessions/", stored.get_absolute_url()):
        shown = manager.get(page).text
        assert "Issued a refund." in shown
        assert "Asked: “Refund order" not in shown
        assert "Cancelled a subscription. Asked: “Also cancel my subscription" in shown
