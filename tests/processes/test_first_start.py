"""A new SQLite database is made from today's models, and must be what the migrations would have made."""

import re
from contextlib import ExitStack

from tests.support.processes import Installation


def contents(installation):
    query, found = installation.query, []
    for kind, name, sql in query("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL"):
        if kind == "index":  # That of a renamed table keeps its first name, by which nothing refers to it.
            found.append(re.sub(r'"\w+_[0-9a-f]{8}(_uniq)?"', "", sql))
        elif kind != "table":
            found.append(sql)
        elif name != "sqlite_sequence":
            found += [f"{name}: {part}" for part in sql.partition("(")[2].removesuffix(")").split(", ")]
            found.append(f"{name}: {query(f'SELECT count(*) FROM {name}')} rows")
    return sorted(found), sorted(query("SELECT app, name FROM django_migrations"))


def test_a_new_database_is_the_same_as_one_that_had_every_migration(onmission, tmp_path):
    onmission.python("from observability.cli.database import open_database; open_database()")
    (folder := tmp_path / "migrated").mkdir()
    migrated = Installation(folder, ExitStack())
    migrated.python("from django.core.management import call_command; call_command('migrate')")
    assert contents(onmission) == contents(migrated)
