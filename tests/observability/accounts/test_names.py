import pytest
from django.test import Client

from observability.accounts.authentication import TRIES
from observability.accounts.models import User

pytestmark = pytest.mark.django_db


def sign_in(name, password="right"):
    return Client().post("/accounts/login/", {"username": name, "password": password}).status_code


@pytest.mark.parametrize(("name", "typed"), [("Dana@corp.example", "dana@Corp.example"), ("émile", "Émile")])
def test_case_does_not_matter_in_a_name(name, typed):
    User.objects.create_user(name, password="right")
    assert sign_in(typed) == 302


def test_two_stored_names_that_differ_by_case_each_sign_in():
    User.objects.create_user("dana", password="right")
    User.objects.create_user("Dana", password="other")
    assert (sign_in("dana"), sign_in("Dana", "other"), sign_in("Dana")) == (302, 302, 200)


@pytest.mark.parametrize("exists", [True, False])
def test_another_spelling_gives_no_more_tries(exists):
    if exists:
        User.objects.create_user("dana", password="right")
    for _ in range(TRIES):
        sign_in("dana", "wrong")
    assert sign_in("DANA") == 429
