"""A page left open while things changed: nothing typed is lost, and what was not saved is said."""

from importlib import import_module
from pkgutil import walk_packages

import pytest
from django.test import Client
from django.utils import timezone

from agents.actions import agent_named
from agents.safeguards.models import safeguards
from observability import dashboard
from observability.accounts.models import Activity, User
from observability.dashboard.forms import StaleGuard
from observability.reviews.actions import complete_review
from observability.reviews.questions import add_question, answer_question
from observability.scoring.models import Flag, Triage
from tests.support.cast import DESK, assign
from tests.support.furnished import furnish
from tests.support.pages import form_with

pytestmark = pytest.mark.django_db

REVIEW = f"/agents/{DESK}/review/"
TYPED = "Words that took a while"


def send(client, path, data, page=REVIEW):
    """From `page`, and on to wherever that leads."""
    return client.post(path, data, headers={"Referer": f"http://testserver{page}"}, follow=True)


def test_a_form_for_something_since_deleted_hands_back_its_text(manager):
    page = send(manager, "/flags/999/decide/", {"state": "dismissed", "note": TYPED}, "/flags/999/").text
    assert "no longer exists" in page
    assert TYPED in page


@pytest.mark.parametrize(("site", "handed_back"), [("testserver", True), ("elsewhere.example", False)])
def test_an_expired_form_hands_back_what_was_typed_on_a_page_of_ours(site, handed_back):
    sent, headers = {"commands": f"<b>{TYPED}", "password": "a long phrase"}, {"Referer": f"http://{site}/"}
    page = Client(enforce_csrf_checks=True).post("/directives/new/", sent, headers=headers)
    assert (page.status_code, f"&lt;b&gt;{TYPED}" in page.text) == (403, handed_back)
    assert "a long phrase" not in page.text


def test_a_stale_form_does_not_turn_a_prohibition_back_into_an_assignment(manager):
    directive = assign("Email customers about delays")
    address = f"/directives/{directive.pk}/"
    stale = form_with("command", manager.get(address))
    manager.post(address, stale | {"command": "Never email customers", "kind": "avoid"})
    manager.post(address, stale | {"priority": "high"})
    directive.refresh_from_db()
    assert (directive.command, directive.kind, directive.priority) == (
        "Never email customers",
        "avoid",
        "high",
    )


def test_ticks_in_one_list_are_merged(admin):
    stale = form_with("retention_days", admin.get("/settings/privacy/"))
    admin.post("/settings/privacy/", stale | {"redact": ["secrets", "cards", "emails"]})
    admin.post("/settings/privacy/", stale | {"redact": ["secrets"]})
    assert safeguards().kinds_in_force == {"secrets", "emails"}


# These only add, ask or choose what to show, or else name the very row that they were shown.
CHANGE_NOTHING_STORED = """
    AssignForm DirectiveForm MergeForm StartForm TokenForm UploadForm EraseAgentForm NoteForm RowDecisionForm
    ManualFlagForm WhichModelForm RecentForm PastForm NewPersonForm NewTokenForm QuestionForm SuggestionForm
    ApprovalForm FollowUpForm RulingForm ReplayQuestionForm ExperimentForm ScoresForm PolicyForm ProposalForm
    DirectionForm RuleForm SubmitOnceForm
"""


def test_every_form_that_changes_something_stored_is_guarded():
    modules = [import_module(one.name) for one in walk_packages(dashboard.__path__, f"{dashboard.__name__}.")]
    unguarded = {
        name
        for module in modules
        for name, form in vars(module).items()
        if getattr(form, "__module__", "") == module.__name__ and hasattr(form, "base_fields")
        if not issubclass(form, StaleGuard)
    }
    assert unguarded == set(CHANGE_NOTHING_STORED.split())


class TestTwoTabs:
    @pytest.fixture(scope="class")
    @classmethod
    def objects(cls, class_db):
        return furnish()

    @pytest.mark.parametrize(
        ("address", "field"),
        [
            ("/agents/{slug}/edit/", "purpose"),
            ("/directives/{directives}/", "command"),
            ("/audits/{audits}/", "report"),
            ("/audits/{audits}/causes/{causes}/", "fix"),
            ("/judges/{judges}/edit/", "question"),
        ],
    )
    def test_text_saved_in_one_tab_is_replaced_from_another_only_knowingly(
        self, manager, objects, address, field
    ):
        page = address.format(**objects)

        def opened():
            return form_with(field, manager.get(page))

        stale = opened()
        manager.post(page, stale | {field: "From the first tab"})
        assert manager.post(page, stale).status_code == 302
        assert opened()[field] == "From the first tab"

        refused = manager.post(page, stale | {field: TYPED})
        assert "From the first tab" in refused.context["form"].errors[field][0]
        assert opened()[field] == "From the first tab"
        manager.post(page, form_with(field, refused))
        assert opened()[field] == TYPED

    @pytest.mark.parametrize(
        ("address", "theirs", "mine"),
        [
            ("/settings/privacy/", {"redact": ["secrets", "emails", "cards"]}, {"retention_days": "4000"}),
            ("/settings/privacy/", {"retention_days": "4000"}, {"redact": ["secrets"]}),
            ("/judges/{judges}/edit/", {"agents": []}, {"daily_calls": "7"}),
            ("/judges/{judges}/edit/", {"daily_budget_usd": "0.5"}, {"daily_calls": "7"}),
            ("/agents/{slug}/checks/", {"requests_count": ["on"]}, {"checks_on": ["loop"]}),
            ("/agents/{slug}/checks/", {"checks_on": ["loop"]}, {"requests_count": ["on"]}),
            ("/directives/{directives}/", {"due_at": "2030-01-01"}, {"priority": "high"}),
            ("/audits/{audits}/causes/{causes}/", {"evidence": []}, {"fix": "Mine"}),
        ],
    )
    def test_a_page_left_open_keeps_a_colleagues_change_and_says_so(
        self, admin, objects, address, theirs, mine
    ):
        page = address.format(**objects)

        def opened():
            return form_with(f"initial-{next(iter(mine))}", admin.get(page))

        stale = opened()
        admin.post(page, stale | theirs, follow=True)
        assert "While the page was open" in admin.post(page, stale | mine, follow=True).text
        assert {name: opened().get(name, []) for name in theirs | mine} == theirs | mine

    @pytest.mark.parametrize(
        ("page", "path", "field", "theirs", "mine"),
        [
            ("/directives/{directives}/", "/directives/{directives}/state/", "state", "completed", "paused"),
            ("/agents/{slug}/tools/", "/tools/{tools}/role/", "role", "reads", "general"),
            ("/work/{work}/", "/work/{work}/title/", "text", "Theirs", "Mine"),
            ("/settings/people/{people}/", "/settings/people/{people}/role/", "role", "manager", "admin"),
        ],
    )
    def test_a_button_on_a_page_left_open_overturns_no_colleague(
        self, admin, objects, page, path, field, theirs, mine
    ):
        page, path = page.format(**objects), path.format(**objects)
        stale = form_with(f"initial-{field}", admin.get(page))
        send(admin, path, stale | {field: theirs}, page)
        assert "Meanwhile this was changed" in send(admin, path, stale | {field: mine}, page).text
        assert form_with(f"initial-{field}", admin.get(page))[f"initial-{field}"] == theirs


@pytest.mark.usefixtures("one_stray_session")
class TestOneFlaggedSession:
    @pytest.fixture
    def agent(self):
        return agent_named(DESK)

    def test_notes_for_a_completed_review_are_handed_back(self, manager, agent):
        stale = form_with("notes", manager.get(REVIEW))
        complete_review(agent, by="boss", seen_at=timezone.now())
        page = send(manager, f"{REVIEW}save/", stale | {"notes": TYPED}).text
        assert "has been completed" in page
        assert TYPED in page

    @pytest.mark.parametrize(
        "meanwhile",
        [
            lambda question: answer_question(question, "Because.", by="boss"),
            lambda question: complete_review(question.review.agent, by="boss", seen_at=timezone.now()),
        ],
        ids=["answered", "completed"],
    )
    def test_a_question_that_can_no_longer_be_reworded_says_so(self, manager, agent, meanwhile):
        question = add_question(agent, "Why?", by="boss")
        meanwhile(question)
        page = send(manager, f"/questions/{question.pk}/edit/", {"text": TYPED}).text
        assert "Nothing was saved" in page
        assert TYPED in page
        assert not Activity.objects.filter(what__startswith="reworded").exists()

    def test_dropping_a_question_never_hides_an_answer_that_came_meanwhile(self, manager, agent):
        question = add_question(agent, "Why?", by="boss")
        answer_question(question, "It was in the ticket.", by="boss")
        assert "It was in the ticket." in send(manager, f"/questions/{question.pk}/drop/", {}).text

    def test_a_small_form_with_a_mistake_hands_back_its_text(self, manager, agent):
        page = send(manager, f"{REVIEW}follow-ups/", {"text": TYPED, "due_on": "2027-02-30"}).text
        assert "Due: Enter a valid date" in page
        assert TYPED in page

    def test_a_note_on_a_flag_decided_meanwhile_is_kept_beside_the_other(self, manager, agent):
        flag = f"/flags/{Flag.objects.get().pk}/"
        manager.post(f"{flag}decide/", {"state": "confirmed", "note": "Agreed"})
        manager.post(f"{flag}note/", {"note": TYPED}, headers={"HX-Request": "true"})
        assert all(note in manager.get(flag).text for note in ("Agreed", TYPED))

    @pytest.mark.parametrize("path", ["/flags/{pk}/decide/", "/flags/decide/"])
    def test_a_decision_sent_twice_is_made_once(self, manager, agent, path):
        pk = Flag.objects.get().pk
        for _ in range(2):
            page = send(manager, path.format(pk=pk), {"state": "dismissed", "up_to": pk}, "/flags/").text
        assert "already decided" in page
        assert Triage.objects.count() == 1

    def test_whoever_was_signed_out_returns_to_the_page_and_not_to_its_forms_address(self, client, agent):
        User.objects.create_user("boss", password="a long phrase", role="manager")
        asked = send(client, f"{REVIEW}questions/", {"text": ""})
        page = client.post(
            asked.redirect_chain[-1][0], {"username": "boss", "password": "a long phrase"}, follow=True
        )
        assert (page.status_code, page.request["PATH_INFO"]) == (200, REVIEW)
        assert "Nothing was saved" in page.text

    def test_whoever_was_signed_out_gets_their_text_back_and_nothing_of_it_is_stored(self, client, agent):
        page = send(client, f"{REVIEW}questions/", {"text": TYPED * 500})
        assert (page.status_code, TYPED * 500 in page.text) == (403, True)
        assert not {"sessionid", "messages"} & client.cookies.keys()
