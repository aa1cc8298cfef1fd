from observability.celery import app, ring
from observability.interrogations.answering import answer_next


@app.task
def answer_waiting() -> None:
    if answer_next():
        ring(answer_waiting)
