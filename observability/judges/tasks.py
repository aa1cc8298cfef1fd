from observability.celery import app, ring
from observability.judges.working import take_turn


@app.task
def run_judges() -> None:
    if take_turn():
        ring(run_judges)
