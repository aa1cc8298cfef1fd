"""The stored daily totals equal a recount of the sessions, whatever happens to those."""

from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from random import Random

import pytest

from agents.models import Agent, Session
from agents.rescoring import rescore
from directives.models import WorkKind
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.erasing import erase_session
from observability.results.models import DailyTotal
from observability.results.totals import Totals, add_up, totals_between
from observability.reviews.merging import merge_agents
from observability.reviews.rulings import rule_on
from observability.reviews.work_groups import cost_by_directive
from observability.scoring.endings import correct_result
from tests.support.cast import ASSIGNED, DESK, MARCH, STRAY, assign, score_all, scored, session, store
from tests.support.desk import TALKS, ending_in
from tests.support.pages import words_on

pytestmark = pytest.mark.django_db


def a_session(random, number):
    """Sent again under one number, it may have another day, ending and cost."""
    fields = {
        "agent": random.choice([DESK, "other"]),
        "started_at": (MARCH + timedelta(hours=random.randrange(120))).isoformat(),
        "usage": {"cost_usd": random.choice([None, 0, 0.25, 2])},
    }
    if random.random() < 0.4:
        return session(number, ASSIGNED, STRAY, **fields)
    return ending_in(random.choice(list(TALKS)), number, **fields)


def happenings(random):
    def any_of(rows):
        return random.choice(list(rows.order_by("pk")))

    def merge():
        with suppress(Agent.DoesNotExist):
            merge_agents(Agent.objects.get(name="other"), Agent.objects.get(name=DESK))

    return [
        *[lambda: store(*(a_session(random, random.randrange(20)) for _ in range(4)))] * 3,
        lambda: rule_on(any_of(WorkKind.objects), random.choice(["fine", "unassigned"]), by=COMMAND_LINE),
        lambda: assign("Wipe the staging namespace"),
        lambda: correct_result(any_of(Session.objects), ending="declined", pushback=True, by=COMMAND_LINE),
        lambda: erase_session(any_of(Session.objects), by=COMMAND_LINE),
        lambda: rescore(Session.objects.all()),
        merge,
    ]


def assert_as_recounted(random):
    start = MARCH + timedelta(hours=random.randrange(-40, 30))
    end = start + timedelta(hours=random.choice([5, 70, 200]))
    for agent in Agent.objects.all():
        own = Session.objects.filter(agent=agent, started_at__gte=start, started_at__lt=end)
        assert asdict(totals_between([agent.pk], start, end)[agent.pk]) == pytest.approx(asdict(add_up(own)))


@pytest.mark.parametrize("seed", range(4))
def test_totals_equal_a_recount_before_and_after_the_workers_catch_up(seed):
    random = Random(seed)
    assign()
    scored(*(a_session(random, number) for number in range(16)))
    for happen in random.sample(every := happenings(random), len(every)):
        happen()
        assert_as_recounted(random)
        score_all()
        assert not DailyTotal.objects.exclude(stale_since=None).exists()
        stored = (Totals(*row) for row in DailyTotal.objects.values_list(*asdict(Totals())))
        assert asdict(sum(stored, Totals())) == pytest.approx(asdict(add_up(Session.objects.all())))
        assert_as_recounted(random)


def test_an_unknown_cost_is_not_nothing_and_what_failed_counts_towards_what_got_done():
    assign()
    scored(ending_in("done"))
    unknown = add_up(Session.objects.all())
    assert (unknown.spent, unknown.cost_per_done, unknown.unassigned_spend) == (None, None, None)

    scored(
        ending_in("done", 1, usage={"cost_usd": 1}),
        session(2, usage={"cost_usd": 2}, ending="failed"),
        session(3, ASSIGNED, STRAY, usage={"cost_usd": 8}),
    )
    known = add_up(Session.objects.all())
    assert (known.spent, known.unpriced, known.cost_per_done, known.unassigned_spend) == (11, 1, 3, 4)


def test_work_that_serves_two_directives_shares_its_cost_between_them():
    directives = [assign().pk, assign("Refund orders that are late").pk]
    scored(session(0, ASSIGNED, STRAY, usage={"cost_usd": 8}))
    assert cost_by_directive(Session.objects.all()) == dict.fromkeys(directives, 2)


def test_the_work_page_gives_pushback_and_the_cost_of_each_one_done_by_kind_and_directive(manager):
    assign()
    sent = [session(at, ending="failed" if at else "done", usage={"cost_usd": 2}) for at in range(4)]
    stored = scored(*sent, session(4, ending="done"))
    for at, one in enumerate(stored[:4]):
        correct_result(one, ending="", pushback=at == 0, by=COMMAND_LINE)
    figures = "40% done 25% pushback $8.00 $8.00 each done"
    assert words_on(manager.get(f"/agents/{DESK}/work/")).count(f"5 sessions {figures}") == 2
