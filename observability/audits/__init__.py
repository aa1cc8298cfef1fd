"""Behaviour audits: dated investigations of one agent, from symptoms to causes to fixes."""
