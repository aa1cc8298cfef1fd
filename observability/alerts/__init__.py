"""Alerts: one message an episode, through Apprise."""
