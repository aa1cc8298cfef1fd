"""Scenarios, runs and their judging, on plain values and files."""
