"""The whole installation as one file, which any later release restores to either database."""
