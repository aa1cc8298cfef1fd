from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models

from agents.models import Agent


class People(UserManager["User"]):
    def deciders(self) -> "models.QuerySet[User]":
        return self.exclude(role=User.Role.VIEWER).order_by("username")


class User(AbstractUser):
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


class Token(models.Model):
    """A key to the API, with one agent's rights or, with no agent, a manager's."""

    name = models.TextField()
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, blank=True, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.name} (token)"
