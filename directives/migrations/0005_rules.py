from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("directives", "0004_meant_as_work"),
    ]

    operations = [
        migrations.AddField(
            model_name="directive",
            name="rule",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="revision",
            name="rule",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="directive",
            name="kind",
            field=models.CharField(
                choices=[("do", "Work to do"), ("avoid", "A rule")], default="do", max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="kind",
            field=models.CharField(
                choices=[("do", "Work to do"), ("avoid", "A rule")], default="do", max_length=10
            ),
        ),
    ]
