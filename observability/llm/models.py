"""What has been spent on language models."""

from django.db import models


class DailySpend(models.Model):
    """The ledger of the daily budget: what one purpose spent on one day, in UTC."""

    class Purpose(models.TextChoices):
        JUDGES = "judges"
        ASSISTANCE = "assistance"
        EXPERIMENTS = "experiments"
        INTERROGATIONS = "interrogations"

    day = models.DateField()
    purpose = models.CharField(max_length=20, choices=Purpose)
    usd = models.FloatField(default=0)
    tokens = models.BigIntegerField(default=0)
    calls = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("day", "purpose", name="one_spend_per_day_and_purpose")]

    def __str__(self) -> str:
        return f"Spent on {self.purpose} on {self.day}"
