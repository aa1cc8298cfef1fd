"""Signals that tell the higher layers of changes to directives."""

from django.dispatch import Signal

# Sent inside the transaction that set or changed a target on a score, which says which way that score is
# better. The agent is locked. Argument: `agent_pk`.
score_target_changed = Signal()
