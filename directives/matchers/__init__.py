"""Ways to tell which directives a piece of work serves."""

from directives.matchers.base import Matcher
from directives.matchers.keyword import KeywordMatcher

DEFAULT_MATCHER = "semantic"


def matcher_named(name: str) -> Matcher:
    # Words stand in for meaning. A result always names the matcher that really gave it.
    if name in ("keyword", "semantic"):
        return KeywordMatcher()
    raise ValueError(f"Unknown matcher {name!r}: choose 'keyword' or 'semantic'.")
