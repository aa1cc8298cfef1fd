"""What a manager can do both on a page and through the API: each change with its line in the activity log."""
