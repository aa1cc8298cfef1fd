"""Finding a session's words in sentences that were made from them."""

from collections.abc import Iterable, Mapping
from typing import Any

from observability.analysis.conduct.check import as_quoted

REMOVED = "(removed)"

# A quotation may have been shortened, so it is known by how it opens.
_OPENING = 60
# A shorter one could be anybody's words, unless it is set off as a quotation.
_TELLING = 20
_KEYS_OF_QUOTES = {"text", "example", "title", "about", "answer"}


class Quotes:
    """Finds a session's words in sentences that were made from them, and removes them."""

    def __init__(self, texts: Iterable[str], titles: Mapping[str, str]) -> None:
        """`titles` maps the title of a kind of work to the one that replaces it."""
        openings = {" ".join(text.split())[:_OPENING].rstrip(". ") for text in texts} - {""}
        self._openings = openings | set(map(as_quoted, openings))
        self._sought = [
            (lead, one) for one in self._openings for lead in ([""] if len(one) >= _TELLING else ["“", ": "])
        ]
        self.titles = titles

    def out_of(self, text: str) -> str:
        for old, new in self.titles.items():
            if text == old or text.endswith((f":{old}", f": {old}")):
                return text.removesuffix(old) + new
            text = text.replace(f"“{old}”", f"“{new}”")
        if text.rstrip(". ") in self._openings:
            return REMOVED
        if not (
            starts := [at + len(lead) for lead, one in self._sought if (at := text.find(lead + one)) >= 0]
        ):
            return text
        # From the first, since one quotation can hold another.
        before, rest = text[: min(starts)], text[min(starts) :]
        if before.endswith("“") and "”" in rest:
            return f"{before}{REMOVED}”{rest.rpartition('”')[2]}"
        return before + REMOVED

    def out_of_record(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.out_of_record(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self.out_of_record(item, key) for item in value]
        return self.out_of(value) if isinstance(value, str) and key in _KEYS_OF_QUOTES else value
