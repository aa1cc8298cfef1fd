from observability.audits.actions import reopen_returned_symptoms
from observability.celery import app


@app.task
def watch_fixes() -> None:
    reopen_returned_symptoms()
