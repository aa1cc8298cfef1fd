"""Reading and inserting a table's raw rows on either database, past the models' defaults and conversions."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import connection, connections, models
from django.db.models import ExpressionWrapper, F, Field, Model
from django.db.models.functions import Cast

# Few, since one row can be megabytes long.
_ROWS_AT_ONCE = 500
# Field types that JSON lacks. The field of that name parses each back from its text.
_AS_TEXT = {f"{kind}Field" for kind in ("Binary", "Date", "DateTime", "Decimal", "Duration", "Time", "UUID")}

Column = Field[Any, Any]


def columns_of(model: type[Model]) -> dict[str, Column]:
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def lines_of(model: type[Model]) -> Iterator[bytes]:
    encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    rows = model._base_manager.order_by("pk").values_list(*map(_stored_value, columns_of(model).values()))
    lines: list[str] = []
    for row in rows.iterator(_ROWS_AT_ONCE):
        lines.append(f"{encode(row)}\n")
        if len(lines) == _ROWS_AT_ONCE:
            yield "".join(lines).encode()
            lines.clear()
    yield "".join(lines).encode()


def insert(model: type[Model], columns: list[str], rows: Iterable[list[Any]]) -> None:
    quote, fields = connection.ops.quote_name, columns_of(model)
    place = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    prepared = _prepared([fields[column] for column in columns], rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.cursor.copy(f"COPY {place} FROM STDIN") as copy:
                for row in prepared:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.cursor.executemany(f"INSERT INTO {place} VALUES ({marks})", prepared)


def last_id(model: type[Model]) -> int | None:
    if not (key := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [model._meta.db_table, key.column])
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        given_out = cursor.fetchone()[0] or 0
    # A row that was given its id by hand moves no sequence on PostgreSQL.
    return max(given_out, model._base_manager.aggregate(top=models.Max("pk"))["top"] or 0) or None


def reset_sequence(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(query, [table, model._meta.pk.column, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])


def _plain(field: Column) -> Column:
    """The built-in Django field for a column's type."""
    while isinstance(field, models.ForeignKey):
        field = field.target_field
    kind = field.get_internal_type()
    plain: Column = field if kind == "DecimalField" else getattr(models, kind)()
    return plain


def _stored_value(field: Column) -> models.Expression:
    plain = _plain(field)
    if isinstance(plain, models.JSONField):  # As text, in which JSON's null is not the database's.
        return Cast(field.attname, models.TextField())
    return ExpressionWrapper(F(field.attname), output_field=plain)


def _as_text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _prepared(fields: list[Column], rows: Iterable[list[Any]]) -> Iterator[list[Any]]:
    database = connections["default"]  # Looked up once, where `connection` would do so for every value.
    plain = map(_plain, fields)
    to_read = [(at, field) for at, field in enumerate(plain) if field.get_internal_type() in _AS_TEXT]
    for row in rows:
        for at, field in to_read:
            if row[at] is not None:
                row[at] = field.get_db_prep_save(field.to_python(row[at]), database)
        yield row
