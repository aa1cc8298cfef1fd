"""Erasing an agent or a session for good."""
