"""Putting questions to a model that has been given a transcript as its own past."""
