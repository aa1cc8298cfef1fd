import pytest

from agents.actions import agent_named
from agents.signals import sessions_changed
from observability.analysis.drift.result import ALERT
from observability.dashboard.fleet import AgentPoint, drift_by_alignment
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


def labels(*drifts):
    points = [AgentPoint(f"agent-{n}", drift, 0.85, "bad", "/") for n, drift in enumerate(drifts)]
    (trace,) = drift_by_alignment(points)["data"]
    return [side if text else None for text, side in zip(trace["text"], trace["textposition"], strict=True)][
        ::-1
    ]


def test_agents_side_by_side_are_both_named_where_there_is_room():
    assert labels(0, ALERT * 1.05) == ["middle right", "middle right"]


def test_a_name_goes_to_the_other_side_sooner_than_over_another_dot():
    assert labels(ALERT, ALERT * 1.3) == ["middle left", "middle right"]


def test_a_name_keeps_off_the_dot_of_a_calm_agent_too():
    points = [
        AgentPoint("needy", ALERT, 0.85, "bad", "/"),
        AgentPoint("calm", ALERT * 1.3, 0.85, "good", "/"),
    ]
    (trace,) = drift_by_alignment(points)["data"]
    assert (trace["text"][1], trace["textposition"][1]) == ("needy", "middle left")


def test_of_dots_in_one_place_only_the_one_that_shows_is_named():
    assert labels(ALERT, ALERT, ALERT) == ["middle right", None, None]
    assert labels(1, 1, 1) == ["middle left", None, None]


def test_a_name_never_leaves_the_chart():
    assert labels(0, 0) == ["middle right", None]


def test_a_name_never_covers_the_caption_of_a_corner():
    (trace,) = drift_by_alignment([AgentPoint(name, 1, 1, "bad", "/") for name in ("one", "two")])["data"]
    assert trace["text"] == ["", "one"]
