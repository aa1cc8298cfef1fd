from observability.assistance.worker import assist, release_flags
from observability.celery import app, ring


@app.task
def ask_the_model() -> None:
    if assist():
        ring(ask_the_model)


@app.task
def release_held_flags() -> None:
    """Release held flags from another queue, since the model's may be waiting for a call that hangs."""
    release_flags()
