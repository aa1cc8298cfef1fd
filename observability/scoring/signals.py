"""How later packages hear of what scoring found."""

from django.dispatch import Signal

# Inside the transaction, for undismissed flags that a session got when it was first scored, and never for
# those of a rescoring or a replay. Argument: `flags`.
flags_raised = Signal()

# Inside the transaction that left some placements' sessions for later. Arguments: `resolver`, `placements`.
settlement_deferred = Signal()

# For later packages to add what they concluded. Argument: `reports`, by session.
reports_made = Signal()

# Arguments: `rules`, and `judges`, to which a receiver adds the `pk` of each rule's judge under the rule's.
rule_judges_wanted = Signal()
