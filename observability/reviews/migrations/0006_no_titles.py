from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0005_kinds_from_titles")]

    operations = [migrations.RemoveField("followup", "group")]
