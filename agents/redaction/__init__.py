"""Taking secrets, and if asked email addresses and card numbers, out of what agents send."""
