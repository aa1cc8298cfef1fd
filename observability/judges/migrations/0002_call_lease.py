from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("judges", "0001_initial")]

    operations = [
        migrations.RenameModel("Turn", "CallLease"),
        migrations.RenameField("calllease", "expires_at", "held_until"),
    ]
