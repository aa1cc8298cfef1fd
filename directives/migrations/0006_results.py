from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("directives", "0005_rules"),
    ]

    operations = [
        migrations.AddField(
            model_name="directive",
            name="target",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="revision",
            name="target",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="directive",
            name="kind",
            field=models.CharField(
                choices=[("do", "Work to do"), ("avoid", "A rule"), ("target", "A target")],
                default="do",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="kind",
            field=models.CharField(
                choices=[("do", "Work to do"), ("avoid", "A rule"), ("target", "A target")],
                default="do",
                max_length=10,
            ),
        ),
    ]
