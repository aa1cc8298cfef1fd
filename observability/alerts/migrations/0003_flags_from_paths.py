import re
from typing import Any

from django.db import migrations


def point_to_flags(apps: Any, _: object) -> None:
    for alert in apps.get_model("alerts", "Alert").objects.select_related("agent"):
        found = re.fullmatch(r"/flags/(\d+)/", alert.path)
        if found and alert.agent and apps.get_model("scoring", "Flag").objects.filter(pk=found[1]).exists():
            alert.flag_id, alert.path = int(found[1]), f"/agents/{alert.agent.slug}/"
            alert.save(update_fields=["flag", "path"])


class Migration(migrations.Migration):
    dependencies = [("alerts", "0002_joined_records")]

    operations = [migrations.RunPython(point_to_flags)]
