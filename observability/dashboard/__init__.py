"""The web pages, a module or a package for each subject, and what they share. `urls` lists the subjects."""
