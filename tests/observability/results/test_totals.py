"""The stored daily totals equal a recount of the sessions, whatever happens to those."""

from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from itertools import pairwise
from random import Random

import pytest
from django.db.models import Max, Min, Q
from django.utils import timezone

from agents.actions import rescore
from agents.models import Agent, Session
from directives.actions import withdraw_directive
from directives.models import Directive, WorkKind
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.actions import erase_session
from observability.results.adjustments import has_estimates
from observability.results.models import DailyTotal
from observability.results.selections import Selection
from observability.results.tallies import COVERAGE, PARTS, SCORES, SESSIONS, grouped
from observability.results.totals import Totals, add_up
from observability.reviews.actions import NotReadyError, complete_review
from observability.reviews.merge import merge_agents
from observability.reviews.queries import not_yet_reviewed, sessions_about
from observability.reviews.rulings import rule_on
from observability.scoring import settlement
from observability.scoring.actions import correct_result
from observability.scoring.models import Flag, Work
from observability.scoring.triage import decide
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
        "scores": {"csat": random.randrange(5)},
    }
    if random.random() < 0.4:
        return session(number, ASSIGNED, STRAY, **fields)
    return ending_in(random.choice(list(TALKS)), number, **fields)


def happenings(random):
    def any_of(rows):
        return random.choice(list(rows.order_by("pk")))

    def merge():
        with suppress(Agent.DoesNotExist):
            merge_agents(Agent.objects.get(name="other"), Agent.objects.get(name=DESK), by="boss")

    def review(agent):
        with suppress(NotReadyError):
            complete_review(agent, by="ana", seen_at=timezone.now())

    return [
        *[lambda: store(*(a_session(random, random.randrange(20)) for _ in range(4)))] * 3,
        lambda: rule_on(any_of(WorkKind.objects), random.choice(["fine", "unassigned"]), by=COMMAND_LINE),
        lambda: assign("Wipe the staging namespace"),
        lambda: correct_result(any_of(Session.objects), ending="declined", pushback=True, by=COMMAND_LINE),
        lambda: erase_session(any_of(Session.objects), by=COMMAND_LINE),
        lambda: rescore(Session.objects.all()),
        merge,
        lambda: decide(Flag.objects.filter(pk__in=Flag.objects.open()[:3]), state="dismissed", author="ana"),
        lambda: review(any_of(Session.objects).agent),
        lambda: withdraw_directive(any_of(Directive.objects)),
    ]


def assert_as_recounted(random):
    start = MARCH + timedelta(hours=random.randrange(-40, 30))
    end = start + timedelta(hours=random.choice([5, 70, 200, 200]))
    unreviewed = random.random() < 0.4
    selection = Selection(Agent.objects.all(), start, end, unreviewed)
    for tally in (SESSIONS, *PARTS):
        sessions = Session.objects.filter(started_at__gte=start, started_at__lt=end)
        rows = tally.rows(Q(pk__in=not_yet_reviewed(sessions) if unreviewed else sessions))
        keys = ("agent", "day", *tally.keys)
        recounted = grouped(rows, {key: key for key in keys}, tally.figures)
        counted = selection.count(tally, *keys)
        assert comparable(tally, counted) == comparable(tally, recounted), tally.table


def comparable(tally, rows):
    """Of a day that is only adjusted, the sums."""
    bounds = {name for name, figure in tally.figures.items() if isinstance(figure, Min | Max)}
    loose = bounds if DailyTotal.objects.filter(adjusted=True).exclude(stale_since=None) else ()
    kept = ([row[name] or 0 for name in row if name not in loose] for row in rows)
    return sorted(
        repr([round(one + 0.0, 6) if isinstance(one, int | float) else one for one in row]) for row in kept
    )


def test_a_ruling_leaves_no_day_for_its_readers_to_count():
    assign()
    scored(*(session(number * 9, *[ASSIGNED] * (number % 2), STRAY) for number in range(12)))
    for choice in ("fine", "stop"):
        rule_on(Work.objects.filter(text=STRAY)[0].kind, choice, by=COMMAND_LINE)
        assert DailyTotal.objects.exclude(stale_since=None).count() > 3
        assert not DailyTotal.objects.filter(DailyTotal.UNUSABLE)
        assert_as_recounted(Random(0))


@pytest.mark.parametrize(("seed", "at_once"), [(0, 400), (1, 400), (2, 1), (3, 1)])
def test_totals_equal_a_recount_before_and_after_the_workers_catch_up(seed, at_once, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(settlement, "SESSIONS_AT_ONCE", at_once)
    assign()
    assign("Never wipe the staging namespace")
    scored(*(a_session(random, number) for number in range(16)))
    for happen in random.sample(every := happenings(random), len(every)):
        happen()
        if not has_estimates(None):
            assert_as_recounted(random)
        score_all()
        assert not DailyTotal.objects.exclude(stale_since=None).exists()
        stored = (Totals(*row) for row in DailyTotal.objects.values_list(*asdict(Totals())))
        assert asdict(sum(stored, Totals())) == pytest.approx(asdict(add_up(Session.objects.all())))
        assert_as_recounted(random)


def test_a_selection_with_cuts_counts_each_part_as_its_own_selection_would():
    random = Random(0)
    scored(*(a_session(random, number) for number in range(16)))
    moments = [MARCH + timedelta(hours=hours) for hours in (-30, 5, 7, 48, 200)]
    whole = Selection(Agent.objects.all(), moments[0], moments[-1], cuts=moments[1:-1])
    for tally in (SESSIONS, SCORES):
        apart = [Selection(whole.agents, *span).total(tally)["sessions"] for span in pairwise(moments)]
        parts = {row["part"]: row["sessions"] for row in whole.count(tally)}
        assert [parts.get(place, 0) for place in range(4)] == apart
        assert sum(apart) == Session.objects.count()


def test_a_long_list_adds_up_its_newest_sessions_and_says_so(manager, monkeypatch):
    endings = ("done", "done", "done", "failed")
    scored(*(session(at * 30, ending=one, usage={"cost_usd": 2**at}) for at, one in enumerate(endings)))
    share = "75% of the 4 for which that is known ·"
    assert f"{share} $7.00" in words_on(manager.get("/sessions/?ending=done"))
    monkeypatch.setattr("observability.dashboard.sessions.results.MOST_ADDED_UP", 2)
    assert f"{share} of the newest 2: $6.00" in words_on(manager.get("/sessions/?ending=done"))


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


def test_work_that_serves_two_directives_shares_its_cost_between_them(manager):
    directives = [assign().pk, assign("Refund orders that are late").pk]
    scored(session(0, ASSIGNED, STRAY, usage={"cost_usd": 8}))
    counted = Selection(Agent.objects.all()).count(COVERAGE, "directive")
    assert {row["directive"]: row["cost"] for row in counted} == dict.fromkeys(directives, 2)
    assignments = manager.get(f"/agents/{DESK}/work/").context["work"].assignments
    rows = [row for one in assignments for row in one.section.groups]
    assert [[row.cost_usd for row in one.section.groups] for one in assignments] == [[2], [2]]
    assert [sessions_about(Session.objects.all(), row.about).count() for row in rows] == [1, 1]


def test_a_cost_under_a_cent_is_not_given_again_for_each_one_done(manager):
    assign()
    scored(session(0, ending="done", usage={"cost_usd": 0.001}))
    page = words_on(manager.get(f"/agents/{DESK}/work/"))
    assert ("100% done under $0.01" in page, "each done" in page) == (True, False)


def test_the_work_page_gives_pushback_and_the_cost_of_each_one_done_by_kind_and_directive(manager):
    assign()
    sent = [session(at, ending="failed" if at else "done", usage={"cost_usd": 2}) for at in range(4)]
    stored = scored(*sent, session(4, ending="done"))
    for at, one in enumerate(stored[:4]):
        correct_result(one, ending="", pushback=at == 0, by=COMMAND_LINE)
    figures = "40% done 25% pushback $8.00 $8.00 each done"
    assert words_on(manager.get(f"/agents/{DESK}/work/")).count(f"5 sessions {figures}") == 2
