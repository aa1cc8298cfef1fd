"""Text to words, in any script."""

import unicodedata

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_WORD = regex.compile(rf"(?V1)([{_UNSPACED}]+)|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")
# Left alone, the "s" of "team's" would be a word that any two possessives share.
_CLITIC = regex.compile(r"(?<=\p{L})['’](?:s|t|d|m|ll|re|ve)\b")


def split_words(text: str) -> list[str]:
    """Lower-cased words, without punctuation. Chinese and Japanese give each pair of characters."""
    words = []
    for found in _WORD.finditer(_CLITIC.sub("", unicodedata.normalize("NFKC", text).lower())):
        word = found[0]
        words += [word[at : at + 2] for at in range(max(1, len(word) - 1))] if found[1] else [word]
    return words
