"""Connecting an agent, or uploading its sessions."""
