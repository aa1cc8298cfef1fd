import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0006_joined_records"),
    ]

    operations = [
        migrations.AddField(
            model_name="session",
            name="release",
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name="CustomScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("value", models.FloatField()),
                ("is_verdict", models.BooleanField(default=False)),
                ("comment", models.TextField(blank=True)),
                ("by_manager", models.BooleanField(default=False)),
                ("carried", models.FloatField(null=True)),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="custom_scores",
                        to="agents.session",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["name", "session"], name="agents_cust_name_35975c_idx")],
                "constraints": [
                    models.UniqueConstraint(models.F("session"), models.F("name"), name="one_score_per_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="EarlyScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("value", models.FloatField()),
                ("is_verdict", models.BooleanField(default=False)),
                ("comment", models.TextField(blank=True)),
                ("session_key", models.CharField(max_length=500)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="early_scores",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["agent", "session_key"], name="agents_earl_agent_i_30a7f0_idx")
                ],
            },
        ),
    ]
