import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0005_work_map"),
        ("directives", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="ruling",
            name="made_kind",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="ruling",
            name="spares",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="ruling",
            name="overrules",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="ruling",
            name="choice",
            field=models.CharField(
                choices=[
                    ("belongs", "Belongs"),
                    ("unassigned", "Unassigned"),
                    ("fine", "Fine"),
                    ("stop", "Stop"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="WorkKind",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("kept", models.BooleanField(default=False)),
                ("named", models.BooleanField(default=False)),
                ("set_apart", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="work_kinds",
                        to="agents.agent",
                    ),
                ),
                (
                    "split_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="splits",
                        to="directives.workkind",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="ruling",
            name="kind",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rulings",
                to="directives.workkind",
            ),
        ),
    ]
