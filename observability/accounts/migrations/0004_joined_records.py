from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_activity_and_attempts"),
    ]

    operations = [
        migrations.AddField(
            model_name="token",
            name="sender",
            field=models.BigIntegerField(editable=False, null=True),
        ),
    ]
