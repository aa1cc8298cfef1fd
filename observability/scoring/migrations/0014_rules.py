from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def draft_stored_rules(apps: Any, schema_editor: Any) -> None:
    """Scoring drafts them. The flags that their words raised are held, so that it withdraws none."""
    alias = schema_editor.connection.alias
    flags = apps.get_model("scoring", "Flag").objects.using(alias)
    flags.filter(kind="forbidden_work", raised=True).update(held=True)
    rules = apps.get_model("directives", "Revision").objects.using(alias).filter(kind="avoid")
    sessions = (
        apps.get_model("agents", "Session").objects.using(alias).filter(state="scored", expired_at=None)
    )
    sessions.filter(agent__in=rules.values("directive__agent")).update(
        state="waiting", version=models.F("version") + 1
    )


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0006_joined_records"),
        ("directives", "0005_rules"),
        ("scoring", "0013_embedding_model"),
    ]

    operations = [
        migrations.AddField(
            model_name="breach",
            name="exact",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="scoredetails",
            name="rules",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("command", models.TextField()),
                ("form", models.JSONField(null=True)),
                ("likeliest_tool", models.TextField(blank=True)),
                (
                    "directive",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="directives.directive",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RuleUse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "by",
                    models.CharField(
                        choices=[("calls", "Calls"), ("reports", "Reports"), ("judge", "Judge")],
                        max_length=10,
                    ),
                ),
                (
                    "directive",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uses",
                        to="directives.directive",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rule_uses",
                        to="agents.session",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ToolSample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("arguments", models.JSONField()),
                ("words", models.JSONField()),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tool_samples",
                        to="agents.session",
                    ),
                ),
                (
                    "tool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="samples", to="agents.tool"
                    ),
                ),
            ],
        ),
        migrations.RunPython(draft_stored_rules),
    ]
