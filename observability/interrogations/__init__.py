"""Questioning a model that replays a transcript."""
