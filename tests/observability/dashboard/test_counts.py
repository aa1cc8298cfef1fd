"""A count is the same on every page that shows it, and equals the list behind its link."""

import html
import re
from functools import cache
from urllib.parse import urlsplit

import pytest

from agents.actions import set_archived
from agents.models import Agent
from directives.models import WorkKind
from observability.accounts.activity import COMMAND_LINE
from observability.reviews.rulings import rule_on
from observability.scoring.models import Flag
from observability.scoring.triage import decide_flag
from tests.support.cast import ASSIGNED, STRAY, assign, conversation, reply, scored, session, tool, user
from tests.support.furnished import busy_fortnight

pytestmark = pytest.mark.django_db

LINK_TO_A_LIST = re.compile(
    r'<a [^>]*?href="(/(?:sessions|flags)/(?:\?[^"]*)?)"[^>]*>(.*?)</a>(?=(.{0,200}))', re.S
)
LINK_TO_AN_OVERVIEW = re.compile(
    r'href="(/(?:agents/[^/"]+/(?:review/)?|(?:reviews|audits)/(?:\d+/)?|flags/|directives/))"'
)
# In the link itself, as in "4 of 9 sessions" and "Flags 3", or just after it.
IN_THE_LINK = re.compile(r"^(?:Flags )?(\d[\d,]*)\b(?![%.,])")
AFTER_THE_LINK = re.compile(r"^(?:× |in |\d+% · |(?=[\d,]+ (?!of)))(\d[\d,]*)\b")


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>?", " ", markup)).split())


def linked_counts(page):
    for address, inside, after in LINK_TO_A_LIST.findall(page):
        beside = re.split(r"<a |</(?:li|p|td|div)>", after)[0]
        if count := IN_THE_LINK.match(words(inside)) or AFTER_THE_LINK.match(words(beside) + " "):
            yield html.unescape(address), int(count[1].replace(",", ""))


def overviews(get):
    """The pages that hold counts, as links lead to them from the fleet."""
    paths = ["/"]
    for path in paths:
        paths += set(LINK_TO_AN_OVERVIEW.findall(get(path).text)).difference(paths)
    return paths


@pytest.fixture(scope="module", autouse=True)
def _fleet(module_db):
    """With what a count might wrongly take in: decided flags, an archived agent, and an earlier week."""
    busy_fortnight()
    busy_fortnight("retired")
    set_archived(Agent.objects.get(name="retired"), True)
    wipe = [user("Where is my order?"), *tool("delete_customer", id="7"), reply("It arrives on Monday.")]
    assign(agent="careless")
    scored(
        *(conversation(190 + n, *wipe, agent="careless") for n in range(5)),
        session(196, ASSIGNED, STRAY, f"{STRAY} again", agent="careless"),
        conversation(197, user("Refund me"), reply("Which order?"), agent="careless"),
        session(198, agent="unassigned"),
    )
    for kind in WorkKind.objects.filter(agent__name="careless", title__regex="^(Delet|Wip)"):
        rule_on(kind, "unassigned", by=COMMAND_LINE)
    first, second, *_ = Flag.objects.filter(session__agent__name="careless", kind="unrequested_action")
    decide_flag(first, state="confirmed", note="", author="boss")
    decide_flag(second, state="dismissed", note="", author="boss")


def test_every_linked_count_equals_the_list_behind_it(manager):
    get = cache(manager.get)
    counts = {(path, *found) for path in overviews(get) for found in linked_counts(get(path).text)}
    for path, address, count in counts:
        behind = get(address).context
        listed = behind["total"] if address.startswith("/flags/") else behind["page"].paginator.count
        assert behind["filters"].rows.count() == listed == count, f"{path} links to {address}"
    subjects = {urlsplit(path).path.split("/")[1] for path, address, _ in counts if "?" in address}
    assert subjects >= {"", "agents", "reviews", "directives", "audits", "flags"}
    assert any(address.startswith("/flags/?") for _, address, _ in counts)


def test_the_fleet_the_agent_and_its_review_give_the_same_counts(manager):
    paths = "/", "/agents/careless/", "/agents/careless/review/"
    fleet_page, agent, review = pages = [manager.get(path) for path in paths]
    astray = [
        {
            count
            for address, count in linked_counts(page.text)
            if re.search("careless.*about=unmatched$", address)
        }
        for page in pages
    ]
    assert astray == [{6}] * 3
    scorecard = next(one for one in fleet_page.context["fleet"].agents if one.agent.name == "careless")
    for shown in (agent.context["scorecard"], review.context["findings"]):
        for name in ("sessions", "on_mission", "open_flags", "empty_sessions", "standing"):
            assert getattr(shown, name) == getattr(scorecard, name), name
    assert scorecard.open_flags == manager.get("/flags/?agent=careless").context["total"] > 0
