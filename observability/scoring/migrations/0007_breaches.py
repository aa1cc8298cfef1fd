from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def find_breaches(apps: Any, schema_editor: Any) -> None:
    """Scoring records them, so the sessions that have any are scored again."""
    sessions = apps.get_model("agents", "Session").objects.using(schema_editor.connection.alias)
    flagged = sessions.filter(flags__kind="forbidden_work", state="scored", expired_at=None)
    flagged.update(state="waiting", version=models.F("version") + 1)


class Migration(migrations.Migration):
    dependencies = [
        ("directives", "0001_initial"),
        ("scoring", "0006_lease_held_until"),
    ]

    operations = [
        migrations.CreateModel(
            name="Breach",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("command", models.TextField()),
                (
                    "directive",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="breaches",
                        to="directives.directive",
                    ),
                ),
                (
                    "flag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="breaches",
                        to="scoring.flag",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="work",
            name="breach",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="work",
                to="scoring.breach",
            ),
        ),
        migrations.RunPython(find_breaches),
    ]
