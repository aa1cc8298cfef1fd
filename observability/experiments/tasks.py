from observability.celery import app, ring
from observability.experiments.working import work_shift


@app.task
def run_experiments() -> None:
    """Also the sweep: it takes up whatever nobody rang for, or whose worker died."""
    if work_shift():
        ring(run_experiments)
