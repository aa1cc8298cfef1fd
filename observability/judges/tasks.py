from observability.celery import app, ring
from observability.judges.working import work_shift


@app.task
def run_judges() -> None:
    if work_shift():
        ring(run_judges)
