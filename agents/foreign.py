"""Whether a text is English. Terse ones can be neither plainly English nor plainly foreign."""

import re

from agents.effects.verbs import EFFECTS
from agents.english import gerund_of_past, words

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
_WORD = re.compile(r"[^\W\d_]+")


def is_in_latin_script(text: str) -> bool:
    if text.isascii():
        return True
    letters = [letter for letter in text[:_OPENING] if letter.isalpha()]
    return 3 * sum(letter > _LAST_LATIN_LETTER for letter in letters) <= len(letters)


def is_english(text: str) -> bool:
    """Whether the text has English function words. A terse one may be neither English nor foreign."""
    return not _ENGLISH.isdisjoint(text[:_OPENING].lower().split())


def reads_as_english(text: str) -> bool:
    """Whether the text is English, counting terse text such as "Refund order 5" by its verbs."""
    if is_english(text):
        return True
    foreign, verbs = _signs_in(text)
    return bool(verbs) and not foreign


def is_foreign(text: str) -> bool:
    """Whether the text shows more signs of another language than of English."""
    if not is_in_latin_script(text):
        return True
    if is_english(text):
        return False
    foreign, verbs = _signs_in(text)
    return foreign > verbs


def _signs_in(text: str) -> tuple[int, int]:
    """How many of its words are foreign, and how many are English verbs."""
    said = _WORD.findall(_ADDRESS.sub(" ", text[:_OPENING].lower()))
    return (
        sum(word in _FOREIGN or not word.isascii() for word in said),
        sum(bool(word in EFFECTS or gerund_of_past(word)) for word in said),
    )
