"""The list of sessions, and one session with its transcript."""
