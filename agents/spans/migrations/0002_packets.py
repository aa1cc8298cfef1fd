from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("spans", "0001_initial")]

    operations = [
        migrations.RenameModel("Batch", "Packet"),
        migrations.AlterField(
            "packet",
            "bundle",
            models.ForeignKey(on_delete=models.CASCADE, related_name="packets", to="spans.bundle"),
        ),
    ]
