import pytest

from observability.accounts.authentication import link_for
from observability.accounts.models import User

pytestmark = pytest.mark.django_db

ADMIN = {"username": "boss", "password1": "correct-horse-9", "password2": "correct-horse-9"}


def test_the_setup_link_works_once(client):
    link = link_for("setup")
    assert client.post("/accounts/setup/guess/", ADMIN).status_code == 403
    assert client.post(link, ADMIN)["Location"] == "/"
    assert client.post(link, ADMIN | {"username": "second"}).status_code == 403
    assert User.objects.get().role == "admin"


def test_the_demo_link_opens_no_real_installation(client):
    User.objects.create_user("demo")
    assert client.get(link_for("demo")).status_code == 403
