"""Signals by which later packages attach themselves to a 1:1."""

from django.dispatch import Signal

# A receiver returns a name and a value, which join the minutes. Arguments: the open `review` and, if it is
# being completed, `seen_at`: when the manager last saw it.
minutes_wanted = Signal()

# Sent inside the transaction, with the agent locked. Arguments: `review` and `seen_at`.
review_completed = Signal()
