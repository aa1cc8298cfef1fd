"""The web pages. Each subject has a package in `pages`; the modules here are what several of them use."""
