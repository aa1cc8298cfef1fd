from django.db import migrations, models
from django.utils import timezone

_COLUMNS = "attached_at, interrogation_id, review_id"


class Migration(migrations.Migration):
    dependencies = [("interrogations", "0002_replay_question"), ("reviews", "0007_agent_name")]

    operations = [
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attached_at", models.DateTimeField(default=timezone.now)),
                (
                    "interrogation",
                    models.ForeignKey(
                        "interrogations.interrogation", models.CASCADE, related_name="attachments"
                    ),
                ),
                ("review", models.ForeignKey("reviews.review", models.CASCADE, related_name="attachments")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint("review", "interrogation", name="attached_once_to_a_review")
                ]
            },
        ),
        migrations.RunSQL(
            f"INSERT INTO interrogations_attachment ({_COLUMNS}) SELECT {_COLUMNS} FROM reviews_attachment ORDER BY id"
        ),
    ]
