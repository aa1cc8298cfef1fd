from observability.backups.actions import delete_old_upgrade_copies
from observability.celery import app


@app.task
def prune_upgrade_copies() -> None:
    delete_old_upgrade_copies()
