"""Questioning an agent about one of its sessions."""
