"""Rules: their exact form, how it is drafted from a sentence, and how calls are held against it."""
