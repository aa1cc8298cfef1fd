from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("scoring", "0005_status_of_work")]

    operations = [migrations.RenameField("lease", "expires_at", "held_until")]
