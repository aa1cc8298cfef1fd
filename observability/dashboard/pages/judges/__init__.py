"""Setting up judges, and trying them."""
