from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("agents", "0009_assistance")]
    operations = [migrations.AddField("session", "continued_at", models.DateTimeField(null=True))]
