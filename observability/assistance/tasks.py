from observability.assistance.worker import assist, release_flags
from observability.celery import app, ring


@app.task
def ask_the_model() -> None:
    if assist():
        ring(ask_the_model)


@app.task
def release_held_flags() -> None:
    """On another queue, since the first may be waiting for a model that hangs."""
    release_flags()
