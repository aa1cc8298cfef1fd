"""What a session did: its tasks, and the outcome of each. docs/outcomes.md gives the method."""
