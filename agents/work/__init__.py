"""What a session did: its tasks, and the outcome of each. docs/scoring.md gives the limits.

A task is one request with all that follows from it. Each tool that changes something gives one outcome;
edits, commands, tests and commits give one together.
"""
