"""The ledger's table is the one that the judges had."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("judges", "0006_move_daily_spend")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="DailySpend",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("day", models.DateField()),
                        (
                            "purpose",
                            models.CharField(
                                choices=[
                                    ("judges", "Judges"),
                                    ("assistance", "Assistance"),
                                    ("experiments", "Experiments"),
                                    ("interrogations", "Interrogations"),
                                ],
                                max_length=20,
                            ),
                        ),
                        ("usd", models.FloatField(default=0)),
                        ("tokens", models.BigIntegerField(default=0)),
                        ("calls", models.IntegerField(default=0)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                models.F("day"), models.F("purpose"), name="one_spend_per_day_and_purpose"
                            )
                        ],
                    },
                ),
            ]
        )
    ]
