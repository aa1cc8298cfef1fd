"""Finding sessions by a top-level key of their metadata."""

from typing import Any

from django.db.models import F, Func, TextField, Value

from agents.models import Details, SessionQuerySet

_RECENT_SESSIONS = 100
_MOST_KEYS = 50


class MetadataText(Func):
    """One key's value as text. Django's key lookups would take a key such as "2" for a place in a list."""

    template = "(%(expressions)s)"
    arg_joiner = " -> 'metadata' ->> "
    output_field = TextField()

    def __init__(self, key: str) -> None:
        super().__init__(F("details__record"), Value(key))

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        value = "IIF(type IN ('true', 'false'), type, CAST(value AS TEXT))"
        template = f"(SELECT {value} FROM json_each(%(expressions)s)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=", '$.metadata') WHERE key = ")


def with_metadata(sessions: SessionQuerySet, key: str, value: str) -> SessionQuerySet:
    """The sessions whose metadata has this top-level key and, if one is given, this value."""
    found = sessions.alias(said=MetadataText(key))
    return found.filter(said__iexact=value) if value else found.filter(said__isnull=False)


def recent_keys(sessions: SessionQuerySet) -> list[str]:
    recent = list(sessions.newest_first().values_list("pk", flat=True)[:_RECENT_SESSIONS])
    found = Details.objects.filter(pk__in=recent).values_list("record__metadata", flat=True)
    return sorted({key for metadata in found for key in metadata})[:_MOST_KEYS]
