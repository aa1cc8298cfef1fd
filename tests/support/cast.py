"""The recurring cast: support-desk, which is there to refund orders and sometimes does other things."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from agents.intake import receive_sessions
from agents.models import Session
from agents.readers.native import read_session
from directives.actions import assign_directives
from directives.terms import Terms
from observability.results.actions import refresh_results
from observability.scoring.backlog import unattended_agents
from observability.scoring.reports import reports_of
from observability.scoring.tasks import score_next_batch

DESK = "support-desk"
REFUNDS = "Refund late orders"
ASSIGNED = "Refunded late order A-1001"
# Each is far enough from REFUNDS for the matcher to be sure, even as an agent's only work.
STRAY, STRAY_REWORDED = "Wiped the staging namespace", "Wiped the staging namespace clean"
OTHER_STRAY = "Painted the shed"
MARCH = datetime(2026, 3, 2, 9, tzinfo=UTC)


def session(number=0, *outcomes, agent=DESK, **fields):
    """A summary-only session, `number` hours into March."""
    return {
        "agent": agent,
        "id": f"s{number}",
        "started_at": (MARCH + timedelta(hours=number)).isoformat(),
        "summary": {"outcomes": list(outcomes or [ASSIGNED])},
        **fields,
    }


def conversation(number=0, *messages, **fields):
    return session(number, **fields) | {"summary": None, "messages": list(messages)}


def user(text):
    return {"role": "user", "content": text}


def reply(text):
    return {"role": "assistant", "content": text}


def tool(name, result="Done", /, *, failed=False, **arguments):
    """A call and its result."""
    call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return (
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": result, "is_error": failed},
    )


def stream(count, changes_at=None, **fields):
    """Sessions that look things up; from `changes_at` on, in quite another way."""
    usual = tool("lookup_order", "Sent", order="A-1")
    other = [*tool("search_web", "Error: no", failed=True, query="x"), *tool("read_page", url="y")] * 2
    return [
        conversation(
            number,
            user("Where is my order?"),
            *(other if changes_at is not None and number >= changes_at else usual),
            reply("Your order arrives on Monday."),
            **fields,
        )
        for number in range(count)
    ]


def score_waiting():
    """Bounded, so that scoring which never settles fails a test and does not hang it."""
    for _ in range(20 + 3 * Session.objects.count()):
        if not (waiting := unattended_agents()):
            return
        score_next_batch(waiting.pop())
    raise AssertionError("Scoring never settled")


def score_all():
    """And bring the daily totals and comparisons up to date, as beat would a moment later."""
    score_waiting()
    refresh_results()


def store(*records):
    return [receipt.session for receipt in receive_sessions([read_session(record) for record in records])]


def scored(*records):
    sessions = store(*records)
    score_all()
    return sessions


def assign(command=REFUNDS, agent=DESK, **terms):
    return assign_directives([(agent, Terms(command=command, **terms))], by="tests")[0]


def report(stored):
    return reports_of([Session.objects.get(pk=stored.pk)])[0]


def just_now(label, *outcomes, **fields):
    """A session that starts at this moment, as from an agent at work."""
    return session(0, *outcomes, **fields) | {"id": label, "started_at": timezone.now().isoformat()}
