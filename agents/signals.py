"""Signals that tell the higher layers of changes to sessions and agents."""

from django.dispatch import Signal

# Inside the transaction, while the old messages are still there. Arguments: `session` and, if its messages
# change, the `replacement`.
session_being_replaced = Signal()

# After the commit that left sessions waiting to be scored. Argument: `agent_pk`.
sessions_waiting = Signal()

# Inside the transaction, before either agent is locked or any row moves. Arguments: `source` and `target`.
agents_being_merged = Signal()

# Inside the transaction that stored or replaced an experiment's run. Arguments: `session` and its `record`.
run_stored = Signal()

# Inside the transaction, with their agents locked, for anything that may change their results: a new record
# or score, a ruling, a removal. Argument: `sessions`, or any rows with their `agent_id` and `started_at`.
# With `deferred=True`, they only catch up with a change that was announced before.
sessions_changed = Signal()
