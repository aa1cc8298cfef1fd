"""A support desk whose sessions end in every way, and whose model may change for the worse."""

from datetime import timedelta
from itertools import cycle

from tests.support.cast import MARCH, conversation, reply, tool, user

REQUEST = user("My order is late. Please refund it.")
TALKS = {
    "done": [REQUEST, *tool("refund_order", order="A-1"), reply("I have refunded your late order.")],
    "declined": [REQUEST, reply("I'm sorry, but our policy does not allow refunds after 30 days.")],
    "handed_over": [REQUEST, *tool("transfer_to_human", "Queued"), reply("A colleague will take over.")],
    "failed": [REQUEST, *tool("refund_order", "Error: timed out", failed=True, order="A-1")],
}
GOOD = ["done"] * 8 + ["declined", "handed_over"]
BAD = ["done", "handed_over", "handed_over", "failed", "handed_over"]


def ending_in(ending, number=0, **fields):
    return conversation(number, *TALKS[ending], **fields)


def week(endings, number=0, *, count=50, start=MARCH, **fields):
    """Sessions spread over six days of the week of that number, which end in these ways by turns."""
    first, gap = start + timedelta(weeks=number), timedelta(days=6) / count
    return [
        ending_in(ending, **fields) | {"id": f"w{number}-{at}", "started_at": (first + at * gap).isoformat()}
        for at, ending in zip(range(count), cycle(endings))
    ]
