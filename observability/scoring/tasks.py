import math
import time

from agents.spans.assembly import assemble_unless_superseded
from agents.spans.bundles import drop_idle_bundles, due_bundles
from observability.celery import app, enqueue
from observability.scoring.backlog import next_batch, pending, unattended_agents
from observability.scoring.batch import assess_batch
from observability.scoring.embedding_model import rescore_by_meaning, rescore_for_new_model, retry_download
from observability.scoring.leases import batch_began_since, lease_on
from observability.scoring.previews import compute_preview
from observability.scoring.replay import replay_next
from observability.scoring.settlement import settle_next
from observability.scoring.storage import store_batch


@app.task
def score_agent(agent_pk: int, enqueued_at: float) -> None:
    """Score one batch of an agent's sessions. `receivers` enqueues this whenever some are left waiting."""
    if batch_began_since(agent_pk, enqueued_at):
        return
    if pending([agent_pk]) and score_next_batch(agent_pk) and pending([agent_pk]):
        enqueue_scoring(agent_pk)  # To the back of the queue, so that one backlog holds up no other agent.


def score_next_batch(agent_pk: int) -> bool:
    """Score the agent's next waiting sessions. False if another worker is at it."""
    with lease_on(agent_pk) as lease:
        if lease is None:
            return False
        if sessions := next_batch(agent_pk):
            store_batch(assess_batch(sessions, lease))
        replay_next(lease)  # Drift, which needs the sessions in order.
        settle_next(agent_pk)  # What a large ruling has left to be rewritten.
    return True


@app.task
def assemble_spans(enqueued_at: float = math.inf) -> None:
    if assemble_unless_superseded(enqueued_at):
        enqueue(assemble_spans, time.time())


@app.task
def sweep() -> None:
    """Pick up work for which no task was enqueued, or whose worker died."""
    if due_bundles().exists():
        enqueue(assemble_spans, time.time())
    drop_idle_bundles()
    rescore_for_new_model()
    rescore_by_meaning()
    for agent_pk in unattended_agents():
        enqueue_scoring(agent_pk)


@app.task
def preview_directives(preview_pk: int) -> None:
    compute_preview(preview_pk)


@app.task
def fetch_missing_model() -> None:
    retry_download()


def enqueue_scoring(agent_pk: int) -> None:
    enqueue(score_agent, agent_pk, time.time())
