"""Results over time: daily totals, targets, and whether an agent got better or worse."""
