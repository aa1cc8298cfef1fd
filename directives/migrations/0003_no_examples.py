from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("directives", "0002_work_map"), ("reviews", "0005_kinds_from_titles")]

    operations = [
        migrations.RemoveField("ruling", "examples"),
        migrations.AlterField(
            "ruling", "kind", models.ForeignKey("directives.workkind", models.CASCADE, related_name="rulings")
        ),
    ]
