"""Which migrations a database has had, and the tables that follow from them."""

from collections.abc import Collection
from importlib import import_module

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from observability.backups.file import BackupError

Migrations = Collection[tuple[str, str]]

# Tables that a server fills by itself, before anyone has used it.
_FILLED_AT_START = {
    "auth_permission",
    "django_content_type",
    "judges_calllease",
    "judges_judge",
    "judges_turn",  # The lease, in a database that is yet to be upgraded.
    "safeguards_safeguards",
    "scoring_embeddingmodel",
}


class TooNewError(BackupError):
    """The database or backup has a migration that this release lacks."""


def applied() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def refuse_newer(migrations: Migrations, what: str, advice: str) -> None:
    if unknown := sorted(set(migrations) - set(MigrationLoader(None).disk_migrations)):
        raise TooNewError(
            f"{what} is from a newer release of Onmission: this one lacks the migration"
            f" {'.'.join(unknown[0])}. {advice}"
        )


def tables_at(migrations: Migrations) -> dict[str, type[Model]]:
    """Each table's model as it stood after these migrations, whatever the code says today."""
    state = MigrationLoader(None).graph.make_state(nodes=list(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return {one._meta.db_table: one for one in models if one._meta.managed and not one._meta.proxy}


def holds_data() -> bool:
    models = tables_at(applied())
    return any(models[table]._base_manager.exists() for table in models.keys() - _FILLED_AT_START)


def is_empty() -> bool:
    return set(connection.introspection.table_names()) <= {MigrationRecorder.Migration._meta.db_table}


def create_latest() -> None:
    """Create the schema in an empty SQLite database straight from today's models, as `migrate` would.

    SQLite rebuilds a table for nearly every change, so the migrations would take most of a first start.
    One that adds what no model declares must also be run here. A test compares the two results.
    """
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        import_module("observability.scoring.migrations.0002_search_index").create_index(apps, editor)
        for app, name in MigrationLoader(None).disk_migrations:
            recorder.record_applied(app, name)
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def create_tables(migrations: Migrations) -> None:
    """Run these migrations in an empty database.

    Unlike `migrate`, it adds no built-in rows, such as judges.
    """
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(None, plan=[step for step in plan if (step[0].app_label, step[0].name) in migrations])
