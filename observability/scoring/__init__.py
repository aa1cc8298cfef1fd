"""Celery tasks that score sessions, and the scores and flags as rows."""
