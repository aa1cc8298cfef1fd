from observability.celery import app
from observability.results.actions import refresh_results

# Other tasks on the errands queue wait no longer than this, but for the agent under way.
TASK_SECONDS = 1


@app.task
def refresh_stale_results() -> None:
    refresh_results(seconds=TASK_SECONDS)
