import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from directives.models import Directive
from tests.support.cast import DESK, REFUNDS, assign, report, score_all, scored, session, store

pytestmark = pytest.mark.django_db

TERMS = {"kind": "do", "priority": "normal", "covers_past": "yes"}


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
