from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("directives", "0003_no_examples")]

    operations = [migrations.AddField("directive", "meant_as_work", models.BooleanField(default=False))]
