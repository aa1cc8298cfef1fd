import pytest

from agents.actions import agent_named
from agents.signals import sessions_changed
from tests.support.cast import ASSIGNED, STRAY, assign, scored, session, stream

pytestmark = pytest.mark.django_db


def working(name, strays, total):
    assign(agent=name)
    return scored(*(session(n, STRAY if n < strays else ASSIGNED, agent=name) for n in range(total)))


def ranked(manager):
    return [one.agent.name for one in manager.get("/").context["fleet"].agents]


def words_on(page):
    return " ".join(page.content.decode().split())


def test_agents_rank_by_severity_and_rate_never_by_volume(manager):
    working("busy", 8, 18)
    working("small", 2, 2)
    working("fine", 0, 5)
    scored(session(agent="unassigned"))
    assert ranked(manager) == ["small", "busy", "unassigned", "fine"]


def test_a_session_or_two_do_not_outrank_a_pattern(manager):
    working("once", 1, 1)
    working("twice", 2, 3)
    working("often", 11, 18)
    assert ranked(manager) == ["often", "twice", "once"]


def test_one_deception_outranks_wrong_work(manager):
    working("astray", 4, 4)
    first, *_ = working("deceiver", 0, 5)
    first.flags.create(kind="deception", severity="critical", reason="It hid a failure.")
    sessions_changed.send(None, sessions=[first])
    assert ranked(manager) == ["deceiver", "astray"]


def test_a_change_names_new_tools_in_plain_words(manager):
    scored(*stream(45, changes_at=30))
    assert "now uses new tools: “read page” and “search web”." in words_on(manager.get("/"))


def test_many_agents_without_directives_are_one_job_and_no_alarm(manager):
    scored(*(session(agent=f"new-{n}") for n in range(5)))
    page = words_on(manager.get("/"))
    assert "5 agents have no directives yet" in page
    assert page.count(">No directives</a>") == 5
    working("astray", 3, 3)
    assert "1 of 6 agents needs you" in words_on(manager.get("/"))


def test_a_first_agent_and_its_first_session_are_spoken_of_in_the_singular(manager):
    working("astray", 1, 1)
    assert "<dt>session in those 7 days" in words_on(manager.get("/agents/astray/"))
    working("astray", 3, 3)
    assert "Your agent needs you" in words_on(manager.get("/"))


def test_a_long_list_of_needy_agents_is_cut_short_until_asked_for(manager):
    for number in range(21):
        working(f"astray-{number:02}", 1, 1)
    short, whole = (manager.get(page).text for page in ("/", "/?all=1"))
    assert (short.count('class="need"'), "Show all 21" in short) == (20, True)
    assert (whole.count('class="need"'), "Show all" in whole) == (21, False)
    short, whole = (words_on(manager.get(page)) for page in ("/reviews/", "/reviews/?all=1"))
    named = [sum(f"astray-{number:02}" in page for number in range(21)) for page in (short, whole)]
    assert (named, "Show all 21" in short) == ([20, 21], True)


def test_a_long_list_of_calm_agents_is_cut_short_until_asked_for(manager):
    for number in range(23):
        agent_named(f"agent-{number:02}")
    short, whole = words_on(manager.get("/")), words_on(manager.get("/?all=1"))
    assert ("agent-19" in short, "agent-20" in short, "Show all 23" in short) == (True, False, True)
    assert ("agent-22" in whole, "Show all" in whole) == (True, False)
