"""The alerts that were raised, and how their delivery went."""
