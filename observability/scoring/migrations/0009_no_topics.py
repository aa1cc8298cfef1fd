from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("scoring", "0008_work_map"), ("reviews", "0005_kinds_from_titles")]

    operations = [
        migrations.RemoveField("oversight", "read_only_tools"),
        migrations.RemoveField("scoredetails", "tools"),
        migrations.RemoveField("work", "close"),
        migrations.RemoveField("work", "group"),
        migrations.RemoveField("work", "nearest"),
        migrations.DeleteModel("WorkKind"),
    ]
