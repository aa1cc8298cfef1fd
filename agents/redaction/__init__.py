"""Taking secrets, card numbers and if asked email addresses out of what agents send."""
