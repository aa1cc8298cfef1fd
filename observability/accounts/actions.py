"""Actions on people's accounts and on API tokens."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.contrib.sessions.models import Session as SignIn
from django.db import DatabaseError, transaction
from django.urls import reverse
from django.utils import timezone

from agents.database import busy_timeout
from agents.models import Agent
from agents.text import english
from observability.accounts.activity import SYSTEM, Actor, Topic, log_activity
from observability.accounts.models import Token, User

# How often a token's last use is saved. Saving every use would turn each read into a write.
_LAST_USE_PRECISION = timedelta(minutes=1)


class LastAdminError(Exception):
    """The change would leave no active admin."""


@transaction.atomic
def add_person(person: User, *, by: Actor) -> None:
    person.save()
    _log_person(by, f"added {person} as {english.one(person.role)}", person)


def add_first_admin(person: User) -> None:
    person.role = User.Role.ADMIN
    person.save()
    log_activity(person, "became the first admin, by the setup link", Topic.PEOPLE)


@transaction.atomic
def change_role(person: User, role: str, *, by: Actor) -> None:
    if role == person.role:
        return
    _keep_an_admin_besides(person)
    what = f"changed {person} from {english.one(person.role)} to {english.one(role)}"
    person.role, person.is_superuser = role, False
    person.save(update_fields=["role", "is_superuser"])
    _log_person(by, what, person)


@transaction.atomic
def set_password(person: User, password: str, *, by: Actor) -> None:
    """Set a password. Django ends every sign-in that was made with the old one."""
    person.set_password(password)
    person.save(update_fields=["password"])
    _log_person(
        by, "changed their own password" if by == person else f"reset the password of {person}", person
    )


@transaction.atomic
def switch_on(person: User, *, by: Actor) -> None:
    person.is_active = True
    person.save(update_fields=["is_active"])
    _log_person(by, f"switched on the account of {person}", person)


@transaction.atomic
def switch_off(person: User, *, by: Actor) -> None:
    _keep_an_admin_besides(person)
    person.is_active = False
    person.save(update_fields=["is_active"])
    # Delete their login sessions. Django only ignores them, so reactivating would bring them back.
    live = SignIn.objects.filter(expire_date__gt=timezone.now())
    theirs = [one.pk for one in live.iterator() if one.get_decoded().get("_auth_user_id") == str(person.pk)]
    SignIn.objects.filter(pk__in=theirs).delete()
    _log_person(by, f"switched off the account of {person}", person)


def _keep_an_admin_besides(person: User) -> None:
    # Locked, so that two admins cannot each remove the other at once.
    admins = User.objects.select_for_update().filter(role=User.Role.ADMIN, is_active=True).order_by("pk")
    if list(admins) == [person]:
        raise LastAdminError(f"{person} is the last admin. Make someone else an admin first.")


def _log_person(by: Actor, what: str, person: User) -> None:
    log_activity(by, what, Topic.PEOPLE, link=reverse("person", args=[person.pk]))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def create_token(name: str, agent: Agent | None = None, *, by: Actor = SYSTEM) -> str:
    """Create a token and return its secret. Only a digest is stored, so it can be shown just once."""
    secret = f"om_{secrets.token_urlsafe(32)}"
    _log_token(by, "made", Token.objects.create(name=name, agent=agent, digest=_digest(secret)))
    return secret


@transaction.atomic
def revoke_token(token: Token, *, by: Actor) -> None:
    token.delete()
    _log_token(by, "revoked", token)


def _log_token(by: Actor, verb: str, token: Token) -> None:
    rights = f"for {token.agent}" if token.agent else "with a manager's rights"
    what = f"{verb} the token “{token.name}”, {rights}"
    log_activity(by, what, Topic.TOKENS, link=reverse("tokens"), agent=token.agent)


def use_token(secret: str) -> Token | None:
    token = Token.objects.select_related("agent").filter(digest=_digest(secret)).first()
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > _LAST_USE_PRECISION):
        # Best effort: the guard cannot wait, and /metrics is most needed when nothing can be written.
        with busy_timeout(100), suppress(DatabaseError), transaction.atomic():
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token
