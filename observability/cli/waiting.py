"""Waiting, with a progress bar, until sessions are scored."""

import time
from collections.abc import Collection

from observability.cli.terminal import progress_bar
from observability.results.actions import refresh_results
from observability.scoring.backlog import pending, score_next_batch, unattended_agents

_POLL_SECONDS = 0.1


def wait_until_scored(agent_pks: Collection[int] | None = None, *, lend_a_hand: bool = False) -> None:
    """Block until sessions are scored. With `also_score` this process scores too, and needs no worker."""
    with progress_bar() as bar:
        total = pending(agent_pks)
        task = bar.add_task("Scoring", total=total)
        while left := pending(agent_pks):
            bar.update(task, completed=total - left)
            free = unattended_agents() if lend_a_hand else set()
            if ours := [pk for pk in free if agent_pks is None or pk in agent_pks]:
                score_next_batch(max(ours))
            else:
                time.sleep(_POLL_SECONDS)
    refresh_results(agent_pks)
