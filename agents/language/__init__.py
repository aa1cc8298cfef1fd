"""Text as sentences, words and vectors."""
