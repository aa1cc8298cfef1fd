"""For admins: people, tokens, privacy and the activity log."""
