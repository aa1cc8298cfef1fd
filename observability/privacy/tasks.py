from observability.celery import app, enqueue
from observability.privacy.backfill import redact_stored
from observability.privacy.retention import remove_old_transcripts
from observability.scoring.vectors import drop_idle_vectors


@app.task
def apply_retention() -> None:
    drop_idle_vectors()
    if remove_old_transcripts():
        enqueue(apply_retention)


@app.task
def backfill_redaction() -> None:
    if redact_stored():
        enqueue(backfill_redaction)
