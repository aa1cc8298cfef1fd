"""Behaviour audits, and their root causes."""
