from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scoring", "0004_costly_search_words")]

    operations = [
        migrations.RemoveIndex("work", "work_of_session"),
        migrations.RenameField("work", "standing", "status"),
        migrations.AddIndex("work", models.Index(fields=["session", "status"], name="work_of_session")),
    ]
