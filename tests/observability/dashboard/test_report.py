import csv
import html
import io
import re
from datetime import timedelta
from functools import cache

import pytest
from django.utils import timezone
from time_machine import travel

from agents.models import Agent
from directives.models import Directive
from observability.accounts.models import User
from tests.support.cast import DESK, MARCH, STRAY, assign, reply, scored, session, user
from tests.support.desk import BAD, GOOD, TALKS, week
from tests.support.pages import words_on

pytestmark = pytest.mark.django_db

LINKED_FIGURE = re.compile(r'<a [^>]*?href="(/sessions/\?[^"]*)"[^>]*>\s*(\$?[\d.,]*\d%?)')


def test_a_rule_that_cannot_be_checked_is_not_reported_as_kept(manager):
    assign("Never be rude to anyone")
    scored(*week(GOOD, count=3))
    assert "broke a rule" not in words_on(manager.get("/report/"))


def test_it_leads_with_the_neediest_agent_though_no_result_got_worse(manager):
    for name in ("able", "astray", "unruly"):
        assign(agent=name)
    assign("Never wipe the staging namespace", agent="unruly")
    scored(*(session(n, agent=name) for n in range(3) for name in ("able", "unruly")))
    scored(*(session(n, STRAY, agent=name) for n in (4, 5) for name in ("astray", "unruly")))
    for address in ("/report/", "/report/?format=markdown"):
        words = words_on(manager.get(address))
        assert "unruly and astray need attention. There were 10 sessions. 2 sessions broke a rule." in words
        assert "0% on mission. Much of its work is not what you assigned." in words
    table = csv.DictReader(io.StringIO(manager.get("/report/?format=csv").getvalue().decode("utf-8-sig")))
    assert [(row["agent"], row["standing"]) for row in table] == [
        ("unruly", "Against instructions"),
        ("astray", "Off mission"),
        ("able", "On track"),
    ]

    Agent.objects.filter(name="astray").update(archived_at=timezone.now())
    assert "unruly needs attention" in words_on(manager.get("/report/"))
    Agent.objects.filter(name="able").update(manager=User.objects.get(username="manager"))
    assert "no agent got clearly worse" in words_on(manager.get("/report/?mine=on"))


def test_the_headline_counts_the_agents_that_it_does_not_name(manager):
    for name in "abcde":
        assign(agent=name)
        scored(session(0, STRAY, agent=name))
    assert "a, b, c and 2 more need attention" in words_on(manager.get("/report/"))


class TestAFortnight:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _scored(cls, class_db):
        with travel(MARCH - timedelta(days=30)) as clock:
            for command in ("Refund late orders", "Keep transfers under 15%", "Keep CSAT above 4"):
                assign(command)
            assign("Never transfer", rule={"tools": ["transfer_to_human"]})
            assign(agent="unpriced")
            clock.move_to(MARCH + timedelta(days=15))
            cross = [
                *TALKS["declined"],
                user("That's wrong, and I already told you so."),
                reply("I'm sorry."),
            ]
            scored(
                *week(GOOD, model="large", usage={"cost_usd": 0.5}, scores={"csat": 5}),
                *week(BAD, 1, model="small", usage={"cost_usd": 0.2}, scores={"csat": 3}),
                session(200, STRAY, usage={"cost_usd": 3}),
                session(201, agent="unpriced", messages=cross),
                session(202, agent="unpriced"),
            )
            yield

    @pytest.mark.parametrize("zone", ["UTC", "Pacific/Auckland"])
    def test_every_figure_is_on_the_list_behind_its_link(self, manager, settings, zone):
        settings.TIME_ZONE = zone
        links = LINKED_FIGURE.findall(manager.get("/report/?week=2026-03-11").text)
        assert len(links) > 25
        get = cache(manager.get)
        for address, figure in links:
            listing = get(html.unescape(address))
            heading = words_on(listing).partition("Upload sessions")[0]
            assert re.search(rf"(?<![\d.]){re.escape(figure)}(?![\d.%])", heading), (address, figure, heading)

    def test_it_says_what_happened_alike_on_the_page_and_in_both_files(self, manager):
        headline = (
            f"{DESK} needs attention. Less was done, at a higher cost for each."
            f" {DESK} got worse after its model"
        )
        assert headline in words_on(manager.get("/report/"))
        markdown = manager.get("/report/?format=markdown").text
        assert headline in markdown.replace("\\", "")
        assert "- Spent: $13.00, $3.00 of it on unassigned work; unknown for 2 sessions" in markdown

        table = manager.get("/report/?format=csv").getvalue().decode("utf-8-sig")
        desk, unpriced = csv.DictReader(io.StringIO(table))
        figures = [desk[name] for name in ("week", "sessions", "done", "handed_over", "cost_usd")]
        assert figures == ["2026-03-09", "51", "10", "30", "13.0"]
        assert (unpriced["sessions"], unpriced["cost_usd"], unpriced["cost_usd_per_done"]) == ("2", "", "")

    def test_it_is_for_any_week_and_for_ones_own_agents(self, manager):
        assert "got done. 5 sessions broke a rule." in words_on(manager.get("/report/?week=2026-03-08"))
        assert "no sessions in this week" in words_on(manager.get("/report/?week=2025-01-01"))
        Agent.objects.filter(name="unpriced").update(manager=User.objects.get(username="manager"))
        own = words_on(manager.get("/report/?mine=on"))
        assert "1 agent · 2 sessions" in own
        assert DESK not in own

    def test_a_past_week_keeps_the_targets_that_it_had(self, manager, api):
        target = Directive.objects.get(command__contains="transfers")
        api.patch(f"/directives/{target.pk}", {"command": "Keep transfers under 70%", "state": "completed"})
        assign("Keep pushback under 5%", starts_at=timezone.now())
        past = words_on(manager.get("/report/?week=2026-03-11"))
        assert ("under 15%" in past, "under 70%" in past, "under 5%" in past) == (True, False, False)
