from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone


def copy_starts(apps: Any, schema_editor: Any) -> None:
    session = apps.get_model("agents", "Session").objects.filter(pk=models.OuterRef("session"))
    work = apps.get_model("scoring", "Work").objects.using(schema_editor.connection.alias)
    work.update(started_at=models.Subquery(session.values("started_at")))
    if schema_editor.connection.vendor == "postgresql":  # It indexes no table that has checks pending.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0009_assistance"),
        ("directives", "0007_assistance"),
        ("scoring", "0017_guard"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="flag",
            name="scoring_fla_state_78f055_idx",
        ),
        migrations.AddField(
            model_name="work",
            name="started_at",
            field=models.DateTimeField(default=timezone.now),
            preserve_default=False,
        ),
        migrations.RunPython(copy_starts),
        migrations.AlterField(
            model_name="work",
            name="kind",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="work",
                to="directives.workkind",
            ),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(fields=["state", "raised", "severity"], name="scoring_fla_state_dec0e7_idx"),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(fields=["created_at", "id"], name="scoring_fla_created_02dc69_idx"),
        ),
        migrations.AddIndex(
            model_name="work",
            index=models.Index(fields=["kind", "started_at", "id"], name="work_of_kind"),
        ),
    ]
