from typing import Any

from django.db import migrations
from django.db.models import Q


def redact_cards(apps: Any, schema_editor: Any) -> None:
    """Only where the default was in force: what an admin chose stands."""
    database = schema_editor.connection.alias
    choices = Q(what__startswith="set redaction to ") | Q(what="switched redaction off")
    if apps.get_model("accounts", "Activity").objects.using(database).filter(choices).exists():
        return
    for row in apps.get_model("safeguards", "Safeguards").objects.using(database):
        if "secrets" in row.redact:
            row.redact = sorted({*row.redact, "cards"})
            row.save(update_fields=["redact"])


class Migration(migrations.Migration):
    dependencies = [("safeguards", "0001_initial"), ("accounts", "0003_activity_and_attempts")]

    operations = [migrations.RunPython(redact_cards, migrations.RunPython.noop)]
