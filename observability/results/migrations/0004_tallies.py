from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone


def count_again(apps: Any, schema_editor: Any) -> None:
    totals = apps.get_model("results", "DailyTotal").objects.using(schema_editor.connection.alias)
    totals.update(stale_since=timezone.now())
    run_pending_checks(apps, schema_editor)


def run_pending_checks(apps: Any, schema_editor: Any) -> None:
    """PostgreSQL alters no table that has some, and a restore migrates in one transaction."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0009_assistance"),
        ("results", "0003_directions"),
    ]

    operations = [
        migrations.RunPython(run_pending_checks),
        migrations.AddField(
            model_name="dailytotal", name="adjusted", field=models.BooleanField(default=False)
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="empty",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="first_alarm",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="first_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="flagged",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="last_alarm",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="last_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="reviewed",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="scored",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="unassessed",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="unmatched",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="dailytotal",
            name="unsure",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="dailytotal",
            name="agent",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="agents.agent",
            ),
        ),
        migrations.CreateModel(
            name="CoverageTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("sessions", models.PositiveIntegerField(default=0)),
                ("directive", models.BigIntegerField(null=True)),
                ("last_at", models.DateTimeField()),
                ("cost", models.FloatField(null=True)),
                ("cost_of_ended", models.FloatField(null=True)),
                ("done", models.PositiveIntegerField()),
                ("priced_done", models.PositiveIntegerField()),
                ("ended", models.PositiveIntegerField()),
                ("pushed_back", models.PositiveIntegerField()),
                ("heard", models.PositiveIntegerField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["agent", "day"], name="results_cov_agent_i_f4ae2a_idx")],
            },
        ),
        migrations.CreateModel(
            name="FlagTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("sessions", models.PositiveIntegerField(default=0)),
                ("standing", models.CharField(max_length=10)),
                ("kind", models.CharField(max_length=30)),
                ("work_kind", models.BigIntegerField()),
                ("flags", models.PositiveIntegerField()),
                ("firsts", models.PositiveIntegerField()),
                ("exact", models.PositiveIntegerField()),
                ("by_words", models.PositiveIntegerField()),
                ("worst", models.PositiveSmallIntegerField()),
                ("newest", models.BigIntegerField()),
                ("last_at", models.DateTimeField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["agent", "day"], name="results_fla_agent_i_8a3b5a_idx")],
            },
        ),
        migrations.CreateModel(
            name="QuarterTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("sessions", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("declined", models.PositiveIntegerField(default=0)),
                ("handed_over", models.PositiveIntegerField(default=0)),
                ("failed", models.PositiveIntegerField(default=0)),
                ("pushback", models.PositiveIntegerField(default=0)),
                ("no_pushback", models.PositiveIntegerField(default=0)),
                ("outcomes", models.PositiveIntegerField(default=0)),
                ("served", models.PositiveIntegerField(default=0)),
                ("priced", models.PositiveIntegerField(default=0)),
                ("priced_done", models.PositiveIntegerField(default=0)),
                ("cost", models.FloatField(default=0)),
                ("cost_of_ended", models.FloatField(default=0)),
                ("unassigned_cost", models.FloatField(default=0)),
                ("quarter", models.DateTimeField()),
                ("drift", models.FloatField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["agent", "day"], name="results_qua_agent_i_c042ef_idx")],
            },
        ),
        migrations.CreateModel(
            name="RuleTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("sessions", models.PositiveIntegerField(default=0)),
                ("directive", models.BigIntegerField()),
                ("by_reports", models.PositiveIntegerField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["agent", "day"], name="results_rul_agent_i_e4a425_idx")],
            },
        ),
        migrations.CreateModel(
            name="ScoreTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("sessions", models.PositiveIntegerField(default=0)),
                ("quarter", models.DateTimeField()),
                ("name", models.CharField(max_length=100)),
                ("amount", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                ("yes_or_no", models.PositiveIntegerField()),
                ("others", models.PositiveIntegerField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["agent", "day"], name="results_sco_agent_i_fda238_idx")],
            },
        ),
        migrations.CreateModel(
            name="WorkTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("sessions", models.PositiveIntegerField(default=0)),
                ("directive", models.BigIntegerField(null=True)),
                ("last_at", models.DateTimeField()),
                ("cost", models.FloatField(null=True)),
                ("cost_of_ended", models.FloatField(null=True)),
                ("done", models.PositiveIntegerField()),
                ("priced_done", models.PositiveIntegerField()),
                ("ended", models.PositiveIntegerField()),
                ("pushed_back", models.PositiveIntegerField()),
                ("heard", models.PositiveIntegerField()),
                ("status", models.CharField(max_length=10)),
                ("kind", models.BigIntegerField(null=True)),
                ("placement", models.BigIntegerField(null=True)),
                ("ruling", models.BigIntegerField(null=True)),
                ("outcomes", models.PositiveIntegerField()),
                ("asked", models.PositiveIntegerField()),
                ("unasked", models.PositiveIntegerField()),
                ("first_at", models.DateTimeField()),
                ("forbidden", models.PositiveIntegerField()),
                ("last_breach", models.BigIntegerField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["agent", "day"], name="results_wor_agent_i_ce938d_idx"),
                    models.Index(
                        fields=["status", "agent", "day", "kind", "sessions"],
                        name="results_wor_status_f866bb_idx",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="BreachTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("sessions", models.PositiveIntegerField(default=0)),
                ("directive", models.BigIntegerField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["agent", "day"], name="results_bre_agent_i_b72377_idx")],
            },
        ),
        migrations.RunPython(count_again),
    ]
