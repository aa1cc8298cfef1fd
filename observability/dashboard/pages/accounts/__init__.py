"""Signing in and out, the first admin, and one's own password."""
