from django.db import models
from django.urls import reverse
from django.utils import timezone

from agents.models import Agent
from observability.scoring.models import Flag


class Alert(models.Model):
    """One episode: an agent and a kind of trouble, until a day passes without it. A digest has no agent."""

    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="alerts")
    kind = models.CharField(max_length=30)
    title = models.TextField()
    # The flag that began the alert and gives its reason and page, and later flags that joined it silently.
    flag = models.ForeignKey(Flag, models.SET_NULL, null=True, related_name="alerts")
    later_flags = models.ManyToManyField(Flag, related_name="+")
    reason = models.TextField(blank=True)
    path = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    last_seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("flag", args=[self.flag_id]) if self.flag_id else self.path

    @property
    def text(self) -> str:
        return self.reason or (self.flag.reason if self.flag else "Its session has been erased.")


class Notification(models.Model):
    """One alert on its way to one address."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="notifications")
    # An address holds its password, so only a digest and a harmless name for it are stored.
    address_digest = models.CharField(max_length=64)
    address_name = models.TextField()
    attempts = models.PositiveIntegerField(default=0)
    # Null once it has been sent, or given up on.
    next_attempt_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.alert} to {self.address_name}"
