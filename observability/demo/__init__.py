"""Invented agents for `serve --demo`. Only their sessions are invented: every score is computed."""
