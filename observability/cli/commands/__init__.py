"""The commands' names, options and help.

Each imports its work only when it runs: models cannot be imported before Django has started,
and `check` never starts it.
"""


def start_django() -> None:
    from observability.cli import database

    database.start_django()


def open_database() -> None:
    from observability.cli import database

    database.open_database()
