"""One package a subject. Start at its `urls.py`, which names the view behind each address."""
