"""Retention and erasure. They come last, since they reach into the rows of every other package."""
