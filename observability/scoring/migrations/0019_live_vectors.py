from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("agents", "0010_continued_sessions"), ("scoring", "0018_tallies")]
    operations = [
        migrations.CreateModel(
            "VectorBlock",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "session",
                    models.ForeignKey("agents.session", models.CASCADE, related_name="vector_blocks"),
                ),
                ("model", models.TextField()),
                ("vectors", models.BinaryField()),
            ],
        )
    ]
