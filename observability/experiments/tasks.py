from observability.celery import app, ring
from observability.experiments.working import take_turn


@app.task
def run_experiments() -> None:
    """Also the sweep: it takes up whatever nobody rang for, or whose worker died."""
    if take_turn():
        ring(run_experiments)
