"""1:1s: those to hold, the open one, and completed ones."""
