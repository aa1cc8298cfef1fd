from observability.celery import app, ring
from observability.privacy.retention import remove_old_transcripts


@app.task
def apply_retention() -> None:
    if remove_old_transcripts():
        ring(apply_retention)
