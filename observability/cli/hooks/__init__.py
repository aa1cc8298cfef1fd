"""Claude Code's hooks. One runs before every tool call, so they start on the standard library alone."""
