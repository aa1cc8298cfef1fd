import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0005_work_map"),
        ("directives", "0002_work_map"),
        ("scoring", "0007_breaches"),
    ]

    operations = [
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("served", models.JSONField(default=list)),
                ("nearest", models.BigIntegerField(null=True)),
                ("sure", models.BooleanField(default=False)),
                ("applied", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("group", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("words", models.JSONField(default=list)),
                ("model", models.TextField(blank=True)),
                ("vectors", models.BinaryField(default=b"")),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ToolUse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="score",
            name="decisions",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="score",
            name="unsure_outcomes",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="work",
            name="cost_usd",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="work",
            name="directive",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="work",
                to="directives.directive",
            ),
        ),
        migrations.AddField(
            model_name="work",
            name="kind",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="work",
                to="directives.workkind",
            ),
        ),
        migrations.AddField(
            model_name="work",
            name="pinned",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="scoredetails",
            name="alignment",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="work",
            name="status",
            field=models.CharField(
                choices=[
                    ("matched", "Matched"),
                    ("accepted", "Accepted"),
                    ("unmatched", "Unmatched"),
                    ("unsure", "Unsure"),
                    ("unassessed", "Unassessed"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="DirectiveSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("directives", models.JSONField()),
                ("moment", models.DateTimeField()),
                ("picture", models.CharField(blank=True, max_length=64)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="directive_sets",
                        to="agents.agent",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="score",
            name="directive_set",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="scores",
                to="scoring.directiveset",
            ),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(
                condition=models.Q(("unsure_outcomes__gt", 0)),
                fields=["agent", "started_at"],
                name="to_confirm",
            ),
        ),
        migrations.AddField(
            model_name="placement",
            name="directive_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="placements",
                to="scoring.directiveset",
            ),
        ),
        migrations.AddField(
            model_name="placement",
            name="kind",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="placements",
                to="directives.workkind",
            ),
        ),
        migrations.AddField(
            model_name="work",
            name="placement",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="work",
                to="scoring.placement",
            ),
        ),
        migrations.AddField(
            model_name="sample",
            name="kind",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="samples", to="directives.workkind"
            ),
        ),
        migrations.AddField(
            model_name="sample",
            name="session",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="samples",
                to="agents.session",
            ),
        ),
        migrations.AddField(
            model_name="tooluse",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="tool_uses", to="agents.session"
            ),
        ),
        migrations.AddField(
            model_name="tooluse",
            name="tool",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="uses", to="agents.tool"
            ),
        ),
        migrations.AddIndex(
            model_name="directiveset",
            index=models.Index(fields=["agent", "digest"], name="directive_sets_of_agent"),
        ),
        migrations.AddConstraint(
            model_name="placement",
            constraint=models.UniqueConstraint(
                models.F("kind"), models.F("directive_set"), name="one_placement_per_set"
            ),
        ),
    ]
