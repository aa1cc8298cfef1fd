from functools import partial
from typing import Any

from django.db import migrations

_RENAMED = (("findings", "verdict", "standing"), ("minutes", "exchanges", "interrogations"))
_UNDONE = tuple((field, new, old) for field, old, new in _RENAMED)


def rename_keys(renamed: tuple[tuple[str, str, str], ...], apps: Any, schema_editor: Any) -> None:
    reviews = apps.get_model("reviews", "Review").objects.using(schema_editor.connection.alias)
    for pk in list(reviews.values_list("pk", flat=True)):
        review = reviews.get(pk=pk)
        for field, old, new in renamed:
            if old in (record := getattr(review, field) or {}):
                record[new] = record.pop(old)
        review.save(update_fields=["findings", "minutes"])


class Migration(migrations.Migration):
    dependencies = [("reviews", "0002_interrogations")]

    operations = [migrations.RunPython(partial(rename_keys, _RENAMED), partial(rename_keys, _UNDONE))]
