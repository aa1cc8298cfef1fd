"""What an admin does to people's accounts."""

from django.contrib.sessions.models import Session as SignIn
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from agents.text import english
from observability.accounts.activity import Actor, Topic, log_activity
from observability.accounts.models import User


class LastAdminError(Exception):
    pass


@transaction.atomic
def add_person(person: User, *, by: Actor) -> None:
    person.save()
    _log(by, f"added {person} as {english.one(person.role)}", person)


@transaction.atomic
def change_role(person: User, role: str, *, by: Actor) -> None:
    if role == person.role:
        return
    _keep_an_admin_besides(person)
    what = f"changed {person} from {english.one(person.role)} to {english.one(role)}"
    person.role, person.is_superuser = role, False
    person.save(update_fields=["role", "is_superuser"])
    _log(by, what, person)


@transaction.atomic
def set_password(person: User, password: str, *, by: Actor) -> None:
    """Set a password. Django ends every sign-in that was made with the old one."""
    person.set_password(password)
    person.save(update_fields=["password"])
    _log(by, "changed their own password" if by == person else f"reset the password of {person}", person)


@transaction.atomic
def switch_on(person: User, *, by: Actor) -> None:
    person.is_active = True
    person.save(update_fields=["is_active"])
    _log(by, f"switched on the account of {person}", person)


@transaction.atomic
def switch_off(person: User, *, by: Actor) -> None:
    _keep_an_admin_besides(person)
    person.is_active = False
    person.save(update_fields=["is_active"])
    # Django only ignores these, so switching the account on again would bring them back.
    live = SignIn.objects.filter(expire_date__gt=timezone.now())
    theirs = [one.pk for one in live.iterator() if one.get_decoded().get("_auth_user_id") == str(person.pk)]
    SignIn.objects.filter(pk__in=theirs).delete()
    _log(by, f"switched off the account of {person}", person)


def _keep_an_admin_besides(person: User) -> None:
    # Locked, so that two admins cannot each remove the other at once.
    admins = User.objects.select_for_update().filter(role=User.Role.ADMIN, is_active=True).order_by("pk")
    if list(admins) == [person]:
        raise LastAdminError(f"{person} is the last admin. Make someone else an admin first.")


def _log(by: Actor, what: str, person: User) -> None:
    log_activity(by, what, Topic.PEOPLE, link=reverse("person", args=[person.pk]))
