"""Model assistance: its switch and record, and what a model proposes."""
