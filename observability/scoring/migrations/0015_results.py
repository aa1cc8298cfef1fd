import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0007_results"),
        ("scoring", "0014_rules"),
    ]

    operations = [
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="correction",
                        serialize=False,
                        to="agents.session",
                    ),
                ),
                ("ending", models.CharField(blank=True, max_length=12)),
                ("pushback", models.BooleanField(null=True)),
                ("author", models.TextField()),
                ("message_count", models.PositiveIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="coverage",
            name="cost_usd",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="score",
            name="ending",
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name="score",
            name="pushback",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="score",
            name="topic",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddField(
            model_name="scoredetails",
            name="result",
            field=models.JSONField(default=dict),
        ),
    ]
