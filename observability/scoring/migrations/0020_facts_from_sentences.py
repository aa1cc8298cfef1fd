from typing import Any

from django.db import migrations, models


def mark_new_normals(apps: Any, schema_editor: Any) -> None:
    triages = apps.get_model("scoring", "Triage").objects.using(schema_editor.connection.alias)
    triages.filter(note="Accepted as the new normal.", decisions__flag__kind="drift").update(
        is_new_normal=True
    )


class Migration(migrations.Migration):
    dependencies = [("scoring", "0019_live_vectors")]

    operations = [
        migrations.AddField("triage", "is_new_normal", models.BooleanField(default=False)),
        migrations.AddField("work", "brief", models.TextField(blank=True)),
        migrations.RunPython(mark_new_normals, migrations.RunPython.noop),
    ]
