"""Rules: their exact form, drafting that from a sentence, and checking tool calls against it."""
