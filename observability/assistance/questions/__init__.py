"""What a model is asked, and how each reply is checked. None of it needs a database."""
