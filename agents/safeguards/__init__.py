"""What this installation redacts, and how long it keeps transcripts."""
