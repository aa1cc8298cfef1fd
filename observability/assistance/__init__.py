"""Model assistance: a language model settles what is new or in doubt. See docs/models.md."""
