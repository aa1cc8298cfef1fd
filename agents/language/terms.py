"""The words of a text: its stemmed terms, their weights, and whether it is English."""

import re
import threading
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

import regex
import snowballstemmer

from agents.effects.names import EFFECTS
from agents.text.english import PREPOSITIONS, gerund_of_past, words

MAX_TEXT_LENGTH = 2_000
COMMON_WEIGHT = 0.25

Terms = Mapping[str, str]
"""A text's stems, each mapped to the word as it was first written."""

_GRAMMAR = PREPOSITIONS | words("""
    a all also am an and any are be been being both but can could did do does each every had has have he her
    here him his how i if is it its just may me more most must my no not now off only or other our out own
    please she should so some such than that the their them then there these they this those too up us very
    was we were what when where whether which while who whose why will would you your
    asked successfully
    al das de dem den der des die du el en et ein eine für il la las le les los mit para por que un una und
""")
# Generic words for any job or work. Two texts that share only one of these are not thereby related.
_COMMON_WORDS = """
    add answer change check complete create current daily date day deal done ensure finish find fix get give
    good handle help improve item job keep last latest look maintain make manage need new next one perform
    process provide report resolve run set take team thing time today track update use way week work write
    处理 處理 完成 管理 负责 进行 更新 工作 检查 処理 対応 完了 確認 作成 担当
"""
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_HIRAGANA = re.compile(r"[\u3040-\u309f]")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_WORD = regex.compile(rf"(?V1)([{_UNSPACED}]+)|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")
# Left alone, the "s" of "team's" would be a word that any two possessives share.
_CLITIC = regex.compile(r"(?<=\p{L})['’](?:s|t|d|m|ll|re|ve)\b")
_HANGUL = re.compile(r"[\uac00-\ud7a3]")
_stemmer = snowballstemmer.stemmer("english")
_stemming = threading.Lock()  # a stemmer keeps the word that it is working on


_OPENING = 3_000
_LAST_LATIN_LETTER = "\u024f"
_ENGLISH = words("and are been can for from have how it my please the this to what with you your")
# Short words of the commonest other languages in Latin script.
_FOREIGN = words("""
    aan al anula annule annuler avec bir bitte che com con das de del dem den der des di du een ein eine el
    elle en est et favor för für gracias het ich il ini ist je la las le les los mein meine meinen merci meu
    mi mijn minha mio moi mon não nicht nie och oui para pas por pour que saya si sie się sí su tolong um
    uma un una und une van voor vous wurde yang zu
""")
# An address is in no language: "com" is Portuguese, and "de" Spanish.
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:@|\w\.\w)\S*")
_LETTERS = re.compile(r"[^\W\d_]+")


def split_words(text: str) -> list[str]:
    """Lower-cased words, without punctuation. Chinese and Japanese give each pair of characters."""
    words = []
    for found in _WORD.finditer(_CLITIC.sub("", unicodedata.normalize("NFKC", text).lower())):
        word = found[0]
        words += [word[at : at + 2] for at in range(max(1, len(word) - 1))] if found[1] else [word]
    return words


@lru_cache(maxsize=50_000)
def stem_of(word: str) -> str:
    if not word.isalpha():
        return word
    if not word.isascii():
        # The stemmer knows only English. Most other languages inflect at the end of a word.
        return word[: 2 if _HANGUL.match(word) else 5]
    with _stemming:
        return str(_stemmer.stemWord(gerund_of_past(word) or word))


COMMON = frozenset(map(stem_of, _COMMON_WORDS.split()))


@lru_cache(maxsize=4_096)
def terms_of(text: str) -> Terms:
    terms: dict[str, str] = {}
    text = _CAMEL_CASE.sub(" ", text[:MAX_TEXT_LENGTH])
    # Hiragana mostly spells Japanese grammar, and so shows where words end.
    for word in split_words(_HIRAGANA.sub(" ", text)) or split_words(text):
        if word not in _GRAMMAR:
            terms.setdefault(stem_of(word), word)
    return terms


def weight_of(stem: str) -> float:
    return COMMON_WEIGHT if stem in COMMON else 1.0


def is_in_latin_script(text: str) -> bool:
    if text.isascii():
        return True
    letters = [letter for letter in text[:_OPENING] if letter.isalpha()]
    return 3 * sum(letter > _LAST_LATIN_LETTER for letter in letters) <= len(letters)


def is_english(text: str) -> bool:
    """Whether the text has English function words. A terse one may be neither English nor foreign."""
    return not _ENGLISH.isdisjoint(text[:_OPENING].lower().split())


def is_foreign(text: str) -> bool:
    """Whether the text shows more signs of another language than of English."""
    if not is_in_latin_script(text):
        return True
    if is_english(text):
        return False
    foreign, verbs = _signs_in(text)
    return foreign > verbs


def _signs_in(text: str) -> tuple[int, int]:
    """Count a text's foreign words and its English verbs."""
    said = _LETTERS.findall(_ADDRESS.sub(" ", text[:_OPENING].lower()))
    return (
        sum(word in _FOREIGN or not word.isascii() for word in said),
        sum(bool(word in EFFECTS or gerund_of_past(word)) for word in said),
    )
