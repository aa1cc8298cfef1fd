"""Alerts: one message per episode of trouble, sent through Apprise."""
