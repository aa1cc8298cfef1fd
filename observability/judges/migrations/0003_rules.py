import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("directives", "0005_rules"),
        ("judges", "0002_call_lease"),
    ]

    operations = [
        migrations.AddField(
            model_name="judge",
            name="rule",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="judges",
                to="directives.directive",
            ),
        ),
    ]
