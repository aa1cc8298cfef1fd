"""Readers turn what people send into transcripts. None of them imports Django."""
