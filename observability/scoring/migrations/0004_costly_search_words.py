"""PostgreSQL takes the splitting of words to be nearly free, and so passes over its index for a common word.

Behind a function that states its cost, it does not.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_STATEMENTS = [
    """CREATE OR REPLACE FUNCTION scoring_words(words text) RETURNS tsvector
        LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 2000
        AS $$ BEGIN RETURN array_to_tsvector(string_to_array(words, ' ')); END $$""",
    "DROP INDEX scoring_search",
    "CREATE INDEX scoring_search ON scoring_searchentry USING gin (scoring_words(words))",
]


def state_the_cost(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":
        for statement in _STATEMENTS:
            schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("scoring", "0003_indexes_for_many_sessions")]
    operations = [migrations.RunPython(state_the_cost)]
