from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0002_shared_lease"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="met_an_outage",
            field=models.BooleanField(default=False),
        ),
    ]
