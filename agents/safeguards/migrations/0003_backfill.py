from django.db import migrations, models

import agents.safeguards.models


class Migration(migrations.Migration):
    dependencies = [
        ("safeguards", "0002_cards_by_default"),
    ]

    operations = [
        migrations.AddField(
            model_name="safeguards",
            name="backfill_after",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="safeguards",
            name="backfilled",
            field=models.JSONField(default=list),
        ),
        # What was stored until now was redacted by fewer rules. A new installation has stored nothing.
        migrations.AlterField(
            model_name="safeguards",
            name="backfilled",
            field=models.JSONField(default=agents.safeguards.models.default_kinds),
        ),
    ]
