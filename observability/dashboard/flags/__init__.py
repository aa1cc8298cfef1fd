"""Flags as rows, and deciding them."""
