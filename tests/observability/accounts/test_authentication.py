from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from observability.accounts import authentication
from observability.accounts.authentication import TRIES, link_for
from observability.accounts.models import Activity, Attempts, User

pytestmark = pytest.mark.django_db

RIGHT = "a long enough phrase"


@pytest.fixture
def boss():
    return User.objects.create_user("boss", password=RIGHT, role="admin")


def sign_in(password=RIGHT, address="192.0.2.1", name="boss", browser=None, **headers):
    sent = {"username": name, "password": password}
    return (browser or Client()).post("/accounts/login/", sent, REMOTE_ADDR=address, **headers)


def guess(times, **how):
    return [sign_in("wrong", **how).status_code for _ in range(times)]


def log():
    return [str(line) for line in Activity.objects.order_by("pk")]


def test_after_five_failures_even_the_right_password_waits_a_quarter_of_an_hour(boss):
    assert guess(6) == [200] * 5 + [429]
    refusal = sign_in(HTTP_X_FORWARDED_FOR="192.0.2.99")
    assert "Try again in 15 minutes" in refusal.text
    assert 800 < int(refusal["Retry-After"]) <= 900
    Attempts.objects.update(since=F("since") - authentication.WINDOW)
    assert sign_in().status_code == 302


def test_an_unknown_name_is_answered_like_a_known_one_and_kept_out_of_the_log():
    assert guess(6, name="my-password") == [200] * 5 + [429]
    assert log() == ["Someone failed to sign in under an unknown name, from 192.0.2.1"] * 5


def test_a_stranger_at_one_address_cannot_lock_the_admin_out(boss):
    guess(authentication.TRIES_AT_A_NAME + 5)
    assert sign_in(address="192.0.2.2").status_code == 302


def test_guesses_from_many_addresses_stop_but_the_admins_own_browser_gets_in(boss):
    own = Client()
    sign_in(browser=own)
    own.post("/accounts/logout/")
    for number in range(authentication.TRIES_AT_A_NAME):
        sign_in("wrong", f"198.51.100.{number}")
    assert sign_in(address="192.0.2.2").status_code == 429
    assert sign_in(browser=own).status_code == 302


def test_a_browser_known_for_one_person_gets_no_more_guesses_at_another(boss):
    User.objects.create_user("other", password=RIGHT)
    browser = Client()
    sign_in(name="other", browser=browser)
    browser.post("/accounts/logout/")
    guess(5)
    assert sign_in(browser=browser).status_code == 429


def test_one_address_cannot_try_name_after_name_even_between_good_sign_ins(boss):
    for number in range(authentication.TRIES_FROM_AN_ADDRESS):
        assert sign_in().status_code == 302
        sign_in(name=f"name{number}")
    assert sign_in(name="one-more").status_code == 429


def test_one_ipv6_network_counts_as_one_address(boss):
    answers = [sign_in("wrong", f"2001:db8::{number}").status_code for number in range(6)]
    assert answers == [200] * 5 + [429]


def test_a_reset_lets_someone_in_who_had_used_up_their_tries(boss):
    guess(5)
    boss.set_password("another long phrase")
    boss.save()
    assert sign_in("another long phrase").status_code == 302


@pytest.mark.django_db(transaction=True)
def test_guesses_sent_at_once_get_no_more_tries(boss):
    def one(_):
        try:
            return sign_in("wrong").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(one, range(16))) == [200] * 5 + [429] * 11


def test_the_setup_link_cannot_be_guessed_at_and_works_once(client):
    answers = [client.get("/accounts/setup/guess/", REMOTE_ADDR="192.0.2.1").status_code for _ in range(6)]
    assert answers == [403] * 5 + [429]
    sent = {"username": "boss", "password1": RIGHT, "password2": RIGHT}
    assert client.post(link_for("setup"), sent).status_code == 302
    assert log()[-2:] == ["boss became the first admin, by the setup link", "boss signed in from 127.0.0.1"]
    assert Client().post(link_for("setup"), sent | {"username": "second"}).status_code == 403


def test_signing_in_and_out_and_failing_are_logged(boss, client):
    guess(1)
    sign_in(browser=client)
    client.post("/accounts/logout/")
    assert log() == [
        "Someone failed to sign in as boss, from 192.0.2.1",
        "boss signed in from 192.0.2.1",
        "boss signed out",
    ]


def test_changing_ones_password_takes_the_old_one_and_signs_out_other_browsers():
    User.objects.create_user("boss", password=RIGHT, role="viewer")
    here, there = Client(), Client()
    sign_in(browser=here)
    sign_in(browser=there)
    new = {"new_password1": "another long phrase", "new_password2": "another long phrase"}
    answers = [there.post("/accounts/password/", new | {"old_password": "x"}).status_code for _ in range(6)]
    assert answers == [200] * 5 + [429]
    here.post("/accounts/password/", new | {"old_password": RIGHT})
    assert (here.get("/").status_code, there.get("/").status_code) == (200, 302)
    assert sign_in("another long phrase").status_code == 302


def test_an_unknown_host_is_refused(client):
    assert client.get("/accounts/login/", headers={"Host": "elsewhere.example"}).status_code == 400


def status_of(name, password="right"):
    return sign_in(password, name=name).status_code


@pytest.mark.parametrize(("name", "typed"), [("Dana@corp.example", "dana@Corp.example"), ("émile", "Émile")])
def test_case_does_not_matter_in_a_name(name, typed):
    User.objects.create_user(name, password="right")
    assert status_of(typed) == 302


def test_two_stored_names_that_differ_by_case_each_status_of():
    User.objects.create_user("dana", password="right")
    User.objects.create_user("Dana", password="other")
    assert (status_of("dana"), status_of("Dana", "other"), status_of("Dana")) == (302, 302, 200)


@pytest.mark.parametrize("exists", [True, False])
def test_another_spelling_gives_no_more_tries(exists):
    if exists:
        User.objects.create_user("dana", password="right")
    for _ in range(TRIES):
        status_of("dana", "wrong")
    assert status_of("DANA") == 429
