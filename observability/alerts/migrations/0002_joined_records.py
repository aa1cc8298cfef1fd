import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0001_initial"),
        ("scoring", "0010_joined_records"),
    ]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="flag",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="alerts",
                to="scoring.flag",
            ),
        ),
        migrations.AddField(
            model_name="alert",
            name="later_flags",
            field=models.ManyToManyField(related_name="+", to="scoring.flag"),
        ),
        migrations.AlterField(
            model_name="alert",
            name="reason",
            field=models.TextField(blank=True),
        ),
    ]
