from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0001_initial")]

    operations = [migrations.AlterField("experiment", "held_until", models.DateTimeField(null=True))]
