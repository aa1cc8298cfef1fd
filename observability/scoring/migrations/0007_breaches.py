from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def find_breaches(apps: Any, schema_editor: Any) -> None:
    """By the reason's ending, which quotes the directive. Scoring again then ties each to its work."""
    alias = schema_editor.connection.alias
    flags = apps.get_model("scoring", "Flag").objects.using(alias).filter(kind="forbidden_work")
    breaches = apps.get_model("scoring", "Breach").objects.using(alias)
    wordings = apps.get_model("directives", "Revision").objects.using(alias).filter(kind="avoid")
    for directive, agent, command in set(wordings.values_list("directive", "directive__agent", "command")):
        named = flags.filter(session__agent=agent, reason__endswith=f"“{command.rstrip('.')}”.")
        for flag in named:
            breaches.get_or_create({"command": command}, flag=flag, directive_id=directive)
    sessions = apps.get_model("agents", "Session").objects.using(alias)
    flagged = sessions.filter(pk__in=flags.values("session"), state="scored", expired_at=None)
    flagged.update(state="waiting", version=models.F("version") + 1)


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0004_expired_sessions"),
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
