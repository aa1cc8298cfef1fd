import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from agents.models import Agent, Session
from agents.spans.models import Bundle
from directives.models import Directive
from observability.accounts.links import link_for
from observability.accounts.models import User
from observability.scoring.models import Flag
from tests.support.cast import DESK, REFUNDS, STRAY, assign, report, score_all, scored, session, store

pytestmark = pytest.mark.django_db

TERMS = {"kind": "do", "priority": "normal", "covers_past": "yes"}
ADMIN = {"username": "boss", "password1": "correct-horse-9", "password2": "correct-horse-9"}


def test_a_pasted_and_an_uploaded_list_go_to_every_chosen_agent(manager):
    store(session())
    upload = SimpleUploadedFile("list.csv", b"command,priority\nWatch the stock,high")
    sent = {
        "commands": "- Refund orders\r\n- Track parcels",
        "upload": upload,
        "agents": [DESK],
        "new_agent": "new",
    }
    manager.post("/directives/new/", TERMS | sent | {"due_at": "2027-01-31"})
    assert Directive.objects.count() == 6
    assert Directive.objects.filter(priority="high", due_at__date="2027-01-31").count() == 2


@pytest.mark.parametrize(("answer", "status"), [("yes", "full"), ("no", "unassigned")])
def test_the_form_asks_whether_past_sessions_are_covered(manager, answer, status):
    (past,) = scored(session())
    manager.post("/directives/new/", TERMS | {"commands": REFUNDS, "agents": [DESK], "covers_past": answer})
    score_all()
    assert report(past)["alignment"]["status"] == status


def test_an_edit_can_extend_a_directive_over_the_past(manager):
    (past,), directive = scored(session()), assign(starts_at=timezone.now(), due_at="2027-01-31T09:30Z")
    manager.post(f"/directives/{directive.pk}/", TERMS | {"command": REFUNDS, "due_at": "2027-01-31"})
    score_all()
    assert report(past)["alignment"]["status"] == "full"
    assert Directive.objects.get().due_at == directive.due_at


def test_a_refused_form_says_why_and_keeps_what_was_typed(manager):
    page = manager.post("/directives/new/", TERMS | {"commands": REFUNDS}).text
    assert "Choose at least one agent" in page
    assert REFUNDS in page


def test_an_agent_can_be_renamed_but_not_to_anothers_name(manager):
    store(session(), session(agent="other"))
    assert (
        "Another agent has this name"
        in manager.post(f"/agents/{DESK}/edit/", {"name": "other", "days_between_reviews": 7}).text
    )
    boss = User.objects.get().pk
    manager.post(
        f"/agents/{DESK}/edit/",
        {"name": "help-desk", "purpose": "Helps.", "manager": boss, "days_between_reviews": 7},
    )
    assert Agent.objects.filter(slug="help-desk", purpose="Helps.", manager=boss).exists()
    assert manager.get(f"/agents/{DESK}/review/").status_code == 200


def test_an_upload_keeps_the_good_sessions_and_names_the_bad(manager):
    data = gzip.compress(
        "\n".join(map(json.dumps, [session(0), session(5, started_at="soon"), session(1)])).encode()
    )
    page = manager.post("/connect/upload/", {"files": [SimpleUploadedFile("runs.gz", data)]}).text
    assert "Imported 2 new sessions" in page
    assert "runs.gz, line 2: started_at: must be a time" in page
    assert Session.objects.count() == 2


def test_like_flags_form_one_row_and_deciding_some_skips_none_of_the_rest(manager):
    assign()
    scored(*(session(n, STRAY) for n in range(15)), *(session(n) for n in range(15, 20)))
    (row,) = manager.get("/flags/").context["page"]
    assert (row.flags, row.rate) == (15, 0.75)
    first = manager.get("/flags/cases/").context
    manager.post(f"/flags/{first['flags'][0].pk}/decide/", {"state": "dismissed", "note": "Agreed"})
    assert len(manager.get("/flags/cases/", {"cursor": first["cursor"]}).context["flags"]) == 5
    assert Flag.objects.get(state="dismissed").decided_by.author == "manager"
    assert manager.get("/flags/", {"state": "dismissed"}).context["total"] == 1


def test_the_setup_link_works_once(client):
    link = link_for("setup")
    assert client.post("/accounts/setup/guess/", ADMIN).status_code == 403
    assert client.post(link, ADMIN)["Location"] == "/"
    assert client.post(link, ADMIN | {"username": "second"}).status_code == 403
    assert User.objects.get().role == "admin"


def test_the_demo_link_opens_no_real_installation(client):
    User.objects.create_user("demo")
    assert client.get(link_for("demo")).status_code == 403


def test_connect_names_the_switch_for_traces_that_come_without_text(manager):
    now = timezone.now()
    seen = {"makes_sessions": True, "has_text": False, "created_at": now, "arrived_at": now}
    Bundle.objects.create(agent_name=DESK, library="OpenLLMetry", **seen)
    assert "TRACELOOP_TRACE_CONTENT=true" in manager.get("/connect/").text
