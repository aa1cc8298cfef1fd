import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("directives", "0002_work_map"),
        ("reviews", "0003_names_in_completed_reviews"),
    ]

    operations = [
        migrations.AddField(
            model_name="followup",
            name="created_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="followup",
            name="kind",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="follow_ups",
                to="directives.workkind",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="settled_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="questions",
                to="directives.ruling",
            ),
        ),
    ]
