"""Ways to tell which directives a piece of work serves. docs/alignment.md gives the methods."""

import sys
import threading
from functools import cache

from directives.matchers.base import Matcher
from directives.matchers.embedding import ModelUnavailableError, available_embedder, fetch_model
from directives.matchers.keyword import KeywordMatcher
from directives.matchers.model_files import chosen_model, is_folder
from directives.matchers.semantic import SemanticMatcher, WordsMatcher

DEFAULT_MATCHER = "semantic"

_downloading = threading.Lock()


def matcher_named(name: str, *, download: bool = True) -> Matcher:
    """With no model, "semantic" gives a matcher named "words": a result names what really gave it."""
    if name == "keyword":
        return KeywordMatcher()
    if name != "semantic":
        raise ValueError(f"Unknown matcher {name!r}: choose 'keyword' or 'semantic'.")
    if download and (model := chosen_model()) and not available_embedder():
        with _downloading:
            _download_once(model)
    embedder = available_embedder()
    return SemanticMatcher(embedder) if embedder else WordsMatcher()


@cache
def _download_once(model: str) -> None:
    if not is_folder(model):
        sys.stderr.write(f"Downloading {model}, to match work by meaning. This happens once.\n")
    try:
        fetch_model(progress=sys.stderr.isatty())
    except ModelUnavailableError as error:
        sys.stderr.write(f"{error} Matching by words alone.\n")
