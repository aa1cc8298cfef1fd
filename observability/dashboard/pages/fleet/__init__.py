"""The front page: who needs a manager, and why."""
