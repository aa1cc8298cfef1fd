"""Reading a SQLite file whole, with nothing of Onmission's in between."""

import json
import re
import sqlite3
from contextlib import closing

# Django's own. Onmission has roles in their place, and never writes to them.
UNUSED = {"auth_group", "auth_group_permissions", "accounts_user_groups", "accounts_user_user_permissions"}


def tables_of(path):
    """Each table's rows, in the order of their keys. The search index is checked by searching."""
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        listed = database.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall()
        indexes = [name for name, sql in listed if sql.startswith("CREATE VIRTUAL")]
        shadows = {f"{name}_{part}" for name in indexes for part in ("data", "idx", "config", "docsize")}
        return {
            name: _rows(database, name, json_columns=re.findall(r'JSON_VALID\("(\w+)"\)', sql))
            for name, sql in listed
            if name not in {*indexes, *shadows, "django_migrations"} and not name.startswith("sqlite_")
        }


def empty_tables(path):
    return {name for name, rows in tables_of(path).items() if not rows} - UNUSED


def _rows(database, table, json_columns):
    (key,) = (column["name"] for column in database.execute(f"PRAGMA table_info({table})") if column["pk"])
    rows = [dict(row) for row in database.execute(f"SELECT * FROM {table} ORDER BY {key}")]
    # PostgreSQL spaces JSON and orders its keys in its own way. In a list, its null is not SQL's.
    return [row | {name: row[name] and [json.loads(row[name])] for name in json_columns} for row in rows]
