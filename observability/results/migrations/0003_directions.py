from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("results", "0002_history"),
    ]

    operations = [
        migrations.CreateModel(
            name="ScoreDirection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "better",
                    models.CharField(choices=[("higher", "Higher"), ("lower", "Lower")], max_length=6),
                ),
            ],
        ),
    ]
