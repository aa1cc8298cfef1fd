from typing import Any

from django.db import migrations, models


def keep_present_names(apps: Any, schema_editor: Any) -> None:
    agent = apps.get_model("agents", "Agent")._base_manager.filter(pk=models.OuterRef("agent"))
    reviews = apps.get_model("reviews", "Review").objects.using(schema_editor.connection.alias)
    reviews.exclude(completed_at=None).update(agent_name=models.Subquery(agent.values("name")))


class Migration(migrations.Migration):
    dependencies = [("reviews", "0006_no_titles")]

    operations = [
        migrations.AddField("review", "agent_name", models.TextField(blank=True)),
        migrations.RunPython(keep_present_names, migrations.RunPython.noop),
    ]
