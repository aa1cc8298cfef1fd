from typing import Any

from django.db import migrations


def copy_releases(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    named = (
        apps.get_model("agents", "Details").objects.using(alias).filter(record__metadata__has_key="release")
    )
    sessions = apps.get_model("agents", "Session").objects.using(alias)
    for pk, record in named.values_list("pk", "record").iterator(500):
        if isinstance(release := record["metadata"]["release"], str | int | float):
            sessions.filter(pk=pk).update(release=str(release)[:200])


class Migration(migrations.Migration):
    dependencies = [("agents", "0007_results")]

    operations = [migrations.RunPython(copy_releases)]
