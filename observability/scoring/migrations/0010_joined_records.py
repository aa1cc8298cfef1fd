import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0006_joined_records"),
        ("scoring", "0009_no_topics"),
    ]

    operations = [
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "kind",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="wordings",
                        to="directives.workkind",
                    ),
                ),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="flag",
            name="one_flag_per_subject",
        ),
        migrations.AddField(
            model_name="flag",
            name="cited_in_version",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(model_name="flag", name="held", field=models.BooleanField(default=False)),
        migrations.AddField(
            model_name="flag",
            name="resent",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="flag",
            name="serial",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="flag",
            name="version",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="flags",
                to="agents.version",
            ),
        ),
        migrations.AddField(
            model_name="scoredetails",
            name="gaps",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="triage",
            name="ticket",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AlterField(
            model_name="triage",
            name="state",
            field=models.CharField(
                blank=True,
                choices=[("open", "Open"), ("confirmed", "Confirmed"), ("dismissed", "Dismissed")],
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(
                models.F("session"),
                models.F("kind"),
                models.F("subject"),
                models.F("serial"),
                name="one_flag_per_action",
            ),
        ),
        migrations.AddField(
            model_name="wording",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="wordings", to="agents.session"
            ),
        ),
    ]
