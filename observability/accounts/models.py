from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.utils import timezone

from agents.models import Agent


class People(UserManager["User"]):
    """The model manager of `User`, which looks up names case-insensitively."""

    def named(self, name: str) -> "User | None":
        """Find a user by name in any case, unless two names differ only by that. SQLite folds only ASCII."""
        alike = [one for one in self.values_list("username", flat=True) if one.casefold() == name.casefold()]
        return self.filter(username=alike[0] if len(alike) == 1 else name).first()

    def get_by_natural_key(self, username: str | None) -> "User":
        """Find the user who is signing in, for Django's authentication backend."""
        if person := self.named(username or ""):
            return person
        raise User.DoesNotExist

    def deciders(self) -> "models.QuerySet[User]":
        return self.filter(is_active=True).exclude(role=User.Role.VIEWER).order_by("username")


class User(AbstractUser):
    """A person who signs in, with a role."""

    class Role(models.TextChoices):
        VIEWER = "viewer"
        MANAGER = "manager"
        ADMIN = "admin"

    role = models.CharField(max_length=10, choices=Role, default=Role.VIEWER)

    objects: ClassVar[People] = People()

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.is_superuser:  # As made by `manage.py createsuperuser`.
            self.role = self.Role.ADMIN
        super().save(*args, **kwargs)

    @property
    def may_decide(self) -> bool:
        return self.role != self.Role.VIEWER

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN


class Token(models.Model):
    """A key to the API, with one agent's rights or, with no agent, a manager's."""

    name = models.TextField()
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, blank=True, related_name="tokens")
    # As in `Session.sender`.
    sender = models.BigIntegerField(null=True, editable=False)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.name} (token)"


class Activity(models.Model):
    """A line of the activity log. It holds words, not references, so it outlives what it names."""

    class Via(models.TextChoices):
        PERSON = "person"
        TOKEN = "token"
        COMMAND = "command", "Command line"
        SYSTEM = "system"
        VISITOR = "visitor"

    class Topic(models.TextChoices):
        AGENTS = "agents"
        ALERTS = "alerts"
        AUDITS = "audits"
        DIRECTIVES = "directives"
        EXPERIMENTS = "experiments"
        FLAGS = "flags"
        JUDGES = "judges"
        PEOPLE = "people"
        REVIEWS = "reviews", "1:1s and rulings"
        SESSIONS = "sessions"
        SETTINGS = "settings"
        SIGN_INS = "sign-ins", "Sign-ins"
        TOKENS = "tokens"

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.TextField(db_index=True)
    via = models.CharField(max_length=10, choices=Via)
    topic = models.CharField(max_length=20, choices=Topic)
    what = models.TextField()
    link = models.TextField(blank=True)
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, blank=True, related_name="activity")

    def __str__(self) -> str:
        return f"{self.actor} {self.what}"


class Attempts(models.Model):
    """Recent failed sign-ins from one source. In the database, so that all web processes count as one."""

    source = models.CharField(max_length=64, unique=True)
    count = models.PositiveIntegerField(default=0)
    since = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.count} since {self.since}"
