"""The Work and Tools pages of an agent."""
