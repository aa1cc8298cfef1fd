"""Text as the words by which it can be found, in any script and the same on every database."""

import unicodedata

import regex

from agents.text import unescaped

MAX_WORD_LENGTH = 40

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_WORD = regex.compile(rf"(?V1)([{_UNSPACED}]+)|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")
_ASCII_WORD = regex.compile(r"[a-z0-9]+")
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_JSON_SPACE = regex.compile(r"\\+[nrt]")


def search_words(text: str) -> list[str]:
    """Each once, without case or accents. A script with no spaces gives the pair at each character."""
    text = unescaped(text)
    # Both with and without escapes read as spaces: `\\n` may be a line end, or the start of `C:\\notes`.
    text = f"{text} {_JSON_SPACE.sub(' ', text)}".casefold() if "\\" in text else text.casefold()
    if text.isascii():
        return list(dict.fromkeys(word[:MAX_WORD_LENGTH] for word in _ASCII_WORD.findall(text)))
    words: list[str] = []
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    for found in _WORD.finditer(plain.casefold()):
        word = found[0]
        words += [word[at : at + 2] for at in range(len(word))] if found[1] else [word[:MAX_WORD_LENGTH]]
    return list(dict.fromkeys(words))
