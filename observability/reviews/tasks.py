from observability.celery import app
from observability.reviews.actions import prepare_due_reviews


@app.task
def prepare_reviews() -> None:
    prepare_due_reviews()
