"""Multiplies scored sessions inside the database: python -m benchmarks.scale_copies --data DIR

Run it, with no server running, on a few thousand sessions from `scale_load`. Each copy has the rows that
scoring gave its original, and a time of its own within days of that one's. Only the busiest agent's
copies have messages.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from random import Random

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Max

from benchmarks.scale_server import choose_installation, parser_for, say
from observability.cli.database import open_database

# With the column that names the session.
_COPIED = {
    "agents.Details": "session_id",
    "agents.CustomScore": "session_id",
    "scoring.Score": "session_id",
    "scoring.ScoreDetails": "score_id",
    "scoring.Work": "session_id",
    "scoring.Coverage": "session_id",
    "scoring.ToolUse": "session_id",
    "scoring.RuleUse": "session_id",
    "scoring.SearchEntry": "session_id",
}
_SPREAD = timedelta(days=4)
_INDEXES = {
    "sqlite": "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql NOT LIKE 'CREATE UNIQUE%'",
    "postgresql": """SELECT indexname, indexdef FROM pg_indexes
        WHERE schemaname = current_schema AND indexdef NOT LIKE 'CREATE UNIQUE%'""",
}


def _run(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)


def _highest(label: str) -> int:
    return int(apps.get_model(label).objects.aggregate(pk=Max("pk", default=0))["pk"])


def _plan(total: int) -> None:
    """The table `copies`, numbered in order of time, as sessions that arrive live are."""
    originals = dict(apps.get_model("agents.Session").objects.values_list("pk", "started_at"))
    random, first, last = Random(0), min(originals.values()), max(originals.values())
    spans = {pk: (max(first, at - _SPREAD), min(last, at + _SPREAD)) for pk, at in originals.items()}
    copies = sorted(
        (since + (until - since) * random.random(), pk, serial)
        for serial in range(1, total // len(originals))
        for pk, (since, until) in spans.items()
    )
    stored = connection.ops.adapt_datetimefield_value
    rows = (
        (new, old, serial, stored(at))
        for new, (at, old, serial) in enumerate(copies, _highest("agents.Session") + 1)
    )
    _run("CREATE TEMP TABLE copies (pk integer PRIMARY KEY, original bigint, serial bigint, at timestamptz)")
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany("INSERT INTO copies VALUES (%s, %s, %s, %s)", list(rows))
            return
        with cursor.copy("COPY copies FROM STDIN") as stream:
            for row in rows:
                stream.write_row(row)
        cursor.execute("ANALYZE copies")


def _copy(label: str, changed: Mapping[str, str], joined: str) -> None:
    began, meta = time.monotonic(), apps.get_model(label)._meta
    names = [field.column for field in meta.concrete_fields if field.column != "id" or "id" in changed]
    columns = ", ".join(f'"{name}"' for name in names)
    values = ", ".join(changed.get(name, f'own."{name}"') for name in names)
    originals = f"originals_of_{meta.db_table}"
    _run(f"CREATE TEMP TABLE {originals} AS SELECT * FROM {meta.db_table}")
    _run(f"""INSERT INTO {meta.db_table} ({columns})
        SELECT {values} FROM copies CROSS JOIN {originals} own {joined} ORDER BY copies.pk""")
    say(f"{time.monotonic() - began:5.0f} s  {label}")


@contextmanager
def _indexed_afterwards() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(_INDEXES[connection.vendor])
        indexes = cursor.fetchall()
    for name, _ in indexes:
        _run(f'DROP INDEX "{name}"')
    yield
    for _, definition in indexes:
        _run(definition)


def _copy_sessions() -> None:
    from benchmarks.scale_addresses import BUSIEST

    busiest = apps.get_model("agents.Agent").objects.get(name=BUSIEST).pk
    flags, breaches = _highest("scoring.Flag"), _highest("scoring.Breach")
    new = dict.fromkeys(("session_id", "score_id"), "copies.pk") | {
        "external_id": "own.external_id || '-' || copies.serial",
        "flag_id": f"own.flag_id + copies.serial * {flags}",
        "breach_id": f"own.breach_id + copies.serial * {breaches}",
        **dict.fromkeys(("started_at", "ended_at", "received_at", "created_at"), "copies.at"),
    }
    own = "WHERE own.session_id = copies.original"
    _copy("agents.Session", new | {"id": "copies.pk"}, "WHERE own.id = copies.original")
    _copy("scoring.Flag", new | {"id": f"own.id + copies.serial * {flags}"}, own)
    flagged = "originals_of_scoring_flag flag WHERE flag.session_id = copies.original AND flag.id = flag_id"
    _copy("scoring.Breach", new | {"id": f"own.id + copies.serial * {breaches}"}, f"CROSS JOIN {flagged}")
    for label, column in _COPIED.items():
        _copy(label, new, f"WHERE own.{column} = copies.original")
    # Only a session's own page reads messages, and it is this agent's that are opened and scored again.
    _run(f"""DELETE FROM copies
        WHERE original NOT IN (SELECT id FROM originals_of_agents_session WHERE agent_id = {busiest})""")
    _copy("agents.Message", new, own)


def _count_days() -> None:
    from agents.models import Agent
    from observability.results.actions import Recount, mark_all_stale
    from observability.results.models import DailyTotal

    for pk in Agent.objects.values_list("pk", flat=True):
        mark_all_stale(pk)
        Recount(pk, list(DailyTotal.objects.filter(agent=pk))).store()


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--sessions", type=int, default=1_000_000)
    options = parser.parse_args()
    choose_installation(options)
    open_database()
    on_postgres = connection.vendor == "postgresql"
    # Checking each key as it is written would take longer than the writing. This needs a superuser.
    _run("SET session_replication_role = replica" if on_postgres else "PRAGMA foreign_keys = OFF")
    _run("SET maintenance_work_mem = '1GB'" if on_postgres else "PRAGMA cache_size = -1000000")
    with transaction.atomic(), _indexed_afterwards():
        _plan(options.sessions)
        _copy_sessions()
    if on_postgres:
        for table in ("agents_session", "scoring_flag", "scoring_breach"):
            _run(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")
        _run("ANALYZE")
    with transaction.atomic():
        _count_days()
    if on_postgres:
        _run("VACUUM ANALYZE")  # As autovacuum would have by now.
    say(f"{apps.get_model('agents.Session').objects.count():,} sessions")


if __name__ == "__main__":
    main()
