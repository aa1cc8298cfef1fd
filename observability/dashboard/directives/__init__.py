"""Listing, assigning, editing and trying out directives."""
