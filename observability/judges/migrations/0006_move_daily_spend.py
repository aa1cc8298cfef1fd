from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("judges", "0005_max_batch_size")]

    operations = [
        migrations.AlterModelTable("DailySpend", "llm_dailyspend"),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("DailySpend")]),
    ]
