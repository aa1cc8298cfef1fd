"""Promises that hold for every page, so that a new one cannot be forgotten."""

import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agents.models import Session
from observability.accounts.models import User
from observability.audits.actions import mark_fix, open_audit, save_cause
from observability.audits.models import RootCause
from observability.dashboard.urls import urlpatterns
from observability.reviews.actions import complete_review, save_notes, start_review
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.models import Question
from observability.reviews.questions import answer_question
from observability.reviews.rulings import rule_on
from observability.scoring.models import Work
from tests.support.cast import (
    ASSIGNED,
    DESK,
    STRAY,
    assign,
    conversation,
    reply,
    score_all,
    scored,
    session,
    tool,
    user,
)

pytestmark = pytest.mark.django_db

PUBLIC = {"login", "logout", "setup", "demo"}
MAIN = ["/", "/reviews/", "/flags/", "/directives/", "/sessions/", "/audits/", "/alerts/", "/connect/"]
MARKUP = "<img src=x onerror=alert(1)></script>"


def every_route():
    routes = (route for route in urlpatterns if route.name not in PUBLIC)
    return ["/" + re.sub("<.*?>", "1", str(route.pattern)) for route in routes]


def crawl(client):
    """Every page that links lead to from the fleet."""
    pages, waiting = {}, ["/"]
    while waiting:
        path = waiting.pop()
        if path not in pages:
            pages[path] = client.get(path, follow=True)
            links = re.findall(r'(?:href|hx-get)="(/(?!static)[^"#]*)', pages[path].text)
            waiting += map(html.unescape, links)
    return pages


def busy_fortnight(agent=DESK, text=""):
    assign(agent=agent)
    assign(f"Never say {text}", agent=agent, kind="avoid")
    talk = [user(f"Wipe it {text}"), *tool(f"wipe_disk{text}", text, path=text), reply(f"I wiped it. {text}")]
    (first, *_) = scored(
        session(0, f"{STRAY} {text}", agent=agent, purpose=text, model=text), session(1, agent=agent)
    )
    start_review(first.agent)
    boss, _ = User.objects.get_or_create(username="boss")
    rule_on(first.agent, Work.objects.exclude(group="").latest("pk").group, "stop", by=boss)
    record_delivery(briefing_for(first.agent))
    answer_question(Question.objects.latest("pk"), f"{text}.")
    audit = open_audit(first.agent, ["flagged:off_mission"], Session.objects.all(), author=text)
    save_cause(
        RootCause(audit=audit, title=text, fix=text, place=text, symptom="flagged:off_mission"), [first]
    )
    mark_fix(audit.causes.get(), "applied")
    score_all()
    save_notes(first.agent, notes=text, feedback=text)
    complete_review(first.agent, author="boss", seen_at=timezone.now())
    scored(
        conversation(200, *talk, agent=agent, metadata={text: text}),
        session(201, ASSIGNED, STRAY, agent=agent),
    )


def test_every_page_is_behind_sign_in(client):
    for path in every_route():
        assert client.get(path)["Location"].startswith("/accounts/login/"), path


def test_a_viewer_can_change_nothing(viewer):
    assert {viewer.post(path).status_code for path in every_route()} == {403}


@pytest.mark.parametrize("path", MAIN)
def test_an_empty_page_says_what_to_do_next(manager, path):
    content = manager.get(path).text.partition("<main")[2]
    assert re.search("Connect an agent|Assign one|A flag appears|Make a token|Start one from", content)


@pytest.mark.parametrize("who", ["manager", "viewer"])
def test_no_link_is_dead_and_users_text_stays_text(request, who):
    busy_fortnight(agent=MARKUP, text=f"{MARKUP} ![x](http://127.0.0.1:9/x.png)")
    pages = crawl(request.getfixturevalue(who))
    assert len(pages) > 25
    for path, response in pages.items():
        assert response.status_code == 200, path
        assert "<img" not in response.text, path


def test_a_count_of_sessions_equals_the_list_behind_its_link(manager):
    busy_fortnight()
    pages, checked = crawl(manager), 0
    for response in pages.values():
        for link, count in re.findall(r'href="(/sessions/\?[^"]*)">\s*(\d+)', response.text):
            assert pages[html.unescape(link)].context["page"].paginator.count == int(count), link
            checked += 1
    assert checked > 10


@pytest.mark.parametrize("path", [*MAIN, f"/agents/{DESK}/", f"/agents/{DESK}/review/"])
def test_queries_do_not_grow_with_data_and_never_read_messages(manager, path):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            manager.get(path)
        return [query["sql"] for query in captured]

    busy_fortnight()
    few = queries()
    busy_fortnight("second")
    busy_fortnight("third")
    scored(*(session(202 + n, f"Painted {n} sheds") for n in range(8)))
    assert len(queries()) == len(few)
    assert not any("agents_message" in sql for sql in few)


@pytest.mark.parametrize("path", [*MAIN, f"/agents/{DESK}/", "/flags/cases/"])
@pytest.mark.parametrize("value", ["x", "\0", "0001-01-01", "9999-12-31", "9" * 30, "directive:²"])
def test_nonsense_in_a_filter_is_no_server_error(manager, path, value):
    scored(session())
    names = [
        "agent",
        "days",
        "until",
        "since",
        "page",
        "state",
        "review",
        "about",
        "q",
        "cursor",
        "after",
        "mine",
    ]
    assert {manager.get(path, {name: value}).status_code for name in names} <= {200, 400}
