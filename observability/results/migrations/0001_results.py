import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0007_results"),
    ]

    operations = [
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("at", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("changes", models.JSONField()),
                ("verdict", models.CharField(max_length=10)),
                ("one_in", models.PositiveIntegerField(default=1)),
                ("sessions_before", models.PositiveIntegerField()),
                ("sessions_after", models.PositiveIntegerField()),
                ("differences", models.JSONField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comparisons",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "ordering": ["at"],
                "indexes": [models.Index(fields=["agent", "at"], name="results_com_agent_i_1ca0d8_idx")],
            },
        ),
        migrations.CreateModel(
            name="DailyTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("stale_since", models.DateTimeField(null=True)),
                ("counted_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sessions", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("declined", models.PositiveIntegerField(default=0)),
                ("handed_over", models.PositiveIntegerField(default=0)),
                ("failed", models.PositiveIntegerField(default=0)),
                ("pushback", models.PositiveIntegerField(default=0)),
                ("no_pushback", models.PositiveIntegerField(default=0)),
                ("outcomes", models.PositiveIntegerField(default=0)),
                ("served", models.PositiveIntegerField(default=0)),
                ("priced", models.PositiveIntegerField(default=0)),
                ("priced_done", models.PositiveIntegerField(default=0)),
                ("cost", models.FloatField(default=0)),
                ("cost_of_ended", models.FloatField(default=0)),
                ("unassigned_cost", models.FloatField(default=0)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="daily_totals",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("stale_since__isnull", False)),
                        fields=["stale_since"],
                        name="stale_totals",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(models.F("agent"), models.F("day"), name="one_total_per_day")
                ],
            },
        ),
    ]
