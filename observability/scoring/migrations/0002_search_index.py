"""Each database's own full-text index on SearchEntry.words.

SQLite drops a table's triggers when Django rebuilds it, so a migration that alters SearchEntry must
make them again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE scoring_search USING fts5(
            words, content=scoring_searchentry, content_rowid=id, tokenize=ascii, detail=none, columnsize=0)""",
        """CREATE TRIGGER scoring_search_add AFTER INSERT ON scoring_searchentry BEGIN
            INSERT INTO scoring_search(rowid, words) VALUES (new.id, new.words); END""",
        """CREATE TRIGGER scoring_search_remove AFTER DELETE ON scoring_searchentry BEGIN
            INSERT INTO scoring_search(scoring_search, rowid, words) VALUES ('delete', old.id, old.words); END""",
    ],
    "postgresql": [
        """CREATE INDEX scoring_search ON scoring_searchentry
            USING gin (array_to_tsvector(string_to_array(words, ' ')))"""
    ],
}


def create_index(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in _STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("scoring", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
