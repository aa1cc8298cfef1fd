from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("interrogations", "0001_initial")]

    operations = [migrations.RenameModel("Question", "ReplayQuestion")]
