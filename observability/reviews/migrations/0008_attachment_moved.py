from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0007_agent_name"), ("interrogations", "0003_attachment")]

    operations = [migrations.DeleteModel("Attachment")]
