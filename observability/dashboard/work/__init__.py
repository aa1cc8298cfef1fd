"""What an agent did: its Work page, rulings on that work, and its Tools page."""
