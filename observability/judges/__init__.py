"""Judges that take a language model: what they are asked, what they conclude, and how far to trust them."""
