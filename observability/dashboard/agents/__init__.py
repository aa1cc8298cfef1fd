"""One agent: its page, its details and its checks."""
