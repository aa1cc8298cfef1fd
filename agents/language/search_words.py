"""Splitting text into search terms, in any script and the same way on every database."""

import re
import unicodedata
from itertools import chain
from string import ascii_lowercase, ascii_uppercase

import re2
import regex

from agents.text import unescaped

MAX_WORD_LENGTH = 40

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_WORD = regex.compile(rf"(?V1)([{_UNSPACED}]+)|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")
# A byte table for UTF-8 that lower-cases ASCII letters and turns ASCII punctuation into spaces.
_SPACED = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256)).lower()
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_JSON_SPACE = re.compile(r"\\\\*[nrt]")
# Encoders wrap their lines at 60 characters or more.
_ENCODED = re2.compile(rb"(?:[A-Za-z0-9+/_-]{60,}(?:\r|\n|\\+[rn])*)+")
# A shorter run may be an id or a link.
_SHORTEST_ENCODED = 200


def search_words(*texts: str) -> list[str]:
    """The texts' distinct words, without case or accents. A script with no spaces gives character pairs."""
    words: list[str] = []
    # Most of a long text is repeats, so they go before any slow work.
    for run in map(bytes.decode, dict.fromkeys(chain.from_iterable(map(_runs_in, texts)))):
        words += [run[:MAX_WORD_LENGTH]] if run.isascii() else _words_in(run)
    return list(dict.fromkeys(words))


def _runs_in(text: str) -> list[bytes]:
    text = unescaped(text)
    # Both with and without escapes read as spaces: `\\n` may be a line end, or the start of `C:\\notes`.
    text = f"{text} {_JSON_SPACE.sub(' ', text)}" if "\\" in text else text
    return text.encode(errors="replace").translate(_SPACED).split()


def _words_in(run: str) -> list[str]:
    words: list[str] = []
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", run.casefold())))
    for found in _WORD.finditer(plain.casefold()):
        word = found[0]
        words += [word[at : at + 2] for at in range(len(word))] if found[1] else [word[:MAX_WORD_LENGTH]]
    return words


def without_base64(text: str) -> str:
    """Strip encoded files from text, as they would add thousands of words that nobody looks for."""
    if len(text) < _SHORTEST_ENCODED:
        return text
    plain = _ENCODED.sub(lambda run: b" " if _is_base64(run[0]) else run[0], text.encode(errors="replace"))
    return str(plain, "utf-8")


def _is_base64(run: bytes) -> bool:
    """Whether a run is Base64: unlike a path or a hash, it has letters in both cases and few separators."""
    capitals, small, separators = (
        1 - len(run.translate(None, signs.encode())) / len(run)
        for signs in (ascii_uppercase, ascii_lowercase, "/_-")
    )
    return len(run) >= _SHORTEST_ENCODED and capitals > 0.25 and small > 0.1 and separators < 0.1
