from datetime import UTC
from typing import Any

from django.db import migrations, models
from django.db.models.functions import TruncDate
from django.utils import timezone


def take_in_history(apps: Any, schema_editor: Any) -> None:
    """Every day is to be counted, and each session is to be scored again for its ending and costs."""
    alias, total = schema_editor.connection.alias, apps.get_model("results", "DailyTotal")
    sessions = apps.get_model("agents", "Session").objects.using(alias).filter(agent__in_fleet=True)
    days = sessions.values_list("agent", TruncDate("started_at", tzinfo=UTC)).distinct()
    total.objects.using(alias).bulk_create(
        total(agent_id=agent_pk, day=day, stale_since=timezone.now()) for agent_pk, day in days
    )
    readable = sessions.filter(state="scored", expired_at=None)
    readable.update(state="waiting", version=models.F("version") + 1)


class Migration(migrations.Migration):
    dependencies = [("results", "0001_results"), ("agents", "0008_releases"), ("scoring", "0015_results")]

    operations = [migrations.RunPython(take_in_history)]
