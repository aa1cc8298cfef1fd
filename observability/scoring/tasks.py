import logging

from kombu.exceptions import OperationalError

from observability.celery import app
from observability.scoring.backlog import pending, score_next_batch, unattended_agents

logger = logging.getLogger(__name__)


@app.task
def score_agent(agent_pk: int) -> None:
    if pending([agent_pk]) and score_next_batch(agent_pk) and pending([agent_pk]):
        ring(agent_pk)  # To the back of the queue, so that one backlog does not hold up other agents.


@app.task
def sweep() -> None:
    """Pick up work that nobody rang for, or whose worker died."""
    for agent_pk in unattended_agents():
        ring(agent_pk)


def ring(agent_pk: int) -> None:
    try:
        score_agent.delay(agent_pk)
    except OperationalError as error:
        logger.warning("Cannot reach the task queue (%s). Sessions are stored, and scored later.", error)
