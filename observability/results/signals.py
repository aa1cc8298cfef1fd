from django.dispatch import Signal

# Inside the transaction that stored an agent's comparisons, with it locked. Argument: `agent_pk`.
results_compared = Signal()
