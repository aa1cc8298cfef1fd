"""Starting experiments, and their results."""
