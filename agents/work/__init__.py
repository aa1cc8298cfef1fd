"""What a session did: its tasks, and the outcome of each. docs/scoring.md gives the method."""
