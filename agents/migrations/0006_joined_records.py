import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0005_work_map"),
    ]

    operations = [
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("scope", models.CharField(blank=True, max_length=16)),
                ("opening", models.CharField(max_length=64)),
                ("agent_key", models.CharField(max_length=64)),
                ("started_at", models.DateTimeField(db_index=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("message_count", models.PositiveIntegerField()),
                ("erased_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("record", models.JSONField()),
                ("left_out", models.JSONField(default=list)),
                ("loses_account", models.BooleanField(default=False)),
                ("checked", models.BooleanField(default=True)),
                ("replaced_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="alias",
            name="sender",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="session",
            name="from_spans",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="session",
            name="scope",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="session",
            name="sender",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="session",
            name="sent_id",
            field=models.CharField(max_length=500, null=True),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                condition=models.Q(("sent_id__isnull", False)), fields=["agent", "sent_id"], name="namesakes"
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="agents.session"
            ),
        ),
    ]
