"""The kind of work in an outcome that an agent wrote itself."""

import re
from itertools import takewhile

from agents.effects.verbs import ALSO_NOUNS, EFFECTS
from agents.english import PREPOSITIONS, capitalised, gerund, gerund_of_past, plural, words
from agents.summary.outcome import MAX_TOPIC_LENGTH
from agents.summary.prose import sentences_in
from agents.text import shorten

OTHER_WORK = "Other work"

_QUOTED = re.compile(
    r"""(?<!\w)(?:"[^"]{0,200}+"|'[^']{0,200}+'(?!\w))|“[^”]{0,200}+”|「[^」]{0,200}+」|\([^()]*+\)"""
)
_LABEL = re.compile(r"^\W*+(?:[\w./-]++(?<!ed) ?){1,2}:[\s*•-]++")
_TOKEN = re.compile(r"[^\s,;:!?，。、：；]+|[,;:，。、：；]")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
_AUXILIARIES = words("are been got had has have is was were")
_LEAD_INS = _AUXILIARIES | words("agent also i i've just now then we we've")
_PARTICLES = words("back down off out up")
_ENDS = PREPOSITIONS | words(
    ", ; : - – — and because but if or so that what when where whether which while who why how"
)
_NOT_THINGS = words("""
    a again all an another any both each eight every few first five four her him his it its last many me more
    my new next nine no one our seven several six some ten the their them these this those three today
    tomorrow two us yesterday you your
""")
# These mean little without the word before them: a pull request, a phone call, a purchase order.
_NEED_A_MODIFIER = words("base call case change item list note plan request run suite system update")
_ACRONYMS = {"PR": "pull requests", "PRs": "pull requests", "README": "documentation", "PDF": "documents"}
_OWN_OBJECTS = {"emailing": "Sending emails", "messaging": "Sending messages", "refunding": "Issuing refunds"}


def topic_of(text: str) -> str:
    """Both "Refunded order A-1001" and "Order B-77 was refunded" give "Refunding orders"."""
    sentence = _QUOTED.sub(" ", "".join(sentences_in(_LABEL.sub("", text[:600]))[:1]))
    tokens = [token for found in _TOKEN.findall(sentence) if (token := found.strip(".\"'[]{}*"))]
    topic = _active(tokens) or _passive(tokens) or _short_passive(tokens) or _opening_words(tokens)
    return shorten(capitalised(topic), MAX_TOPIC_LENGTH) or OTHER_WORK


def _active(tokens: list[str]) -> str:
    start = len(list(takewhile(lambda token: token.lower() in _LEAD_INS or _is_adverb(token), tokens)))
    verb = _doing(tokens[start].lower(), tokens[start + 1 : start + 2]) if start < len(tokens) else None
    if verb is None:
        return ""
    rest = tokens[start + 1 :]
    if rest[:1] == ["and"] and rest[1:] and gerund_of_past(rest[1]):
        rest = rest[2:]
    if rest and rest[0] in _PARTICLES:
        verb, rest = f"{verb} {rest[0]}", rest[1:]
    if rest and rest[0] in PREPOSITIONS and (thing := _thing(rest[1:])):
        return f"{verb} {rest[0]} {thing}"
    return _doing_to(verb, rest)


def _doing_to(verb: str, phrase: list[str]) -> str:
    thing = _thing(phrase)
    return f"{verb} {thing}" if thing else _OWN_OBJECTS.get(verb, verb)


def _doing(word: str, following: list[str]) -> str | None:
    if word.endswith("ing") and len(word) > 5 and following and following[0] in ("a", "an", "the"):
        return word
    if "-" in word and not word.startswith("re-"):
        return None
    is_command = word in EFFECTS and (word not in ALSO_NOUNS or following in (["a"], ["an"], ["the"]))
    return gerund_of_past(word) or (gerund(word) if is_command else None)


def _passive(tokens: list[str]) -> str:
    """As in "The invoice has been paid"."""
    plain = [token for token in tokens[:50] if not _is_adverb(token) and token != "now"]
    # The last auxiliary is the sentence's own: "tasks that were blocked have been moved".
    for at in reversed(range(2, len(plain))):
        if plain[at - 1] in _AUXILIARIES and (verb := gerund_of_past(plain[at])):
            return _doing_to(verb, _subject(plain[:at]))
    return ""


def _short_passive(tokens: list[str]) -> str:
    """As in "Invoice 12 paid"."""
    for at, token in enumerate(tokens[1:8], start=1):
        after = "".join(tokens[at + 1 : at + 2])
        ends_clause = not after or after in _ENDS or _is_adverb(after) or not after.isalpha()
        if token.islower() and ends_clause and (verb := gerund_of_past(token)):
            return _doing_to(verb, _subject(tokens[:at]))
    return ""


def _subject(tokens: list[str]) -> list[str]:
    subject = list(takewhile(lambda word: word not in _AUXILIARIES, tokens))
    if subject[1:2] == ["of"] and subject[0].lower() in _NOT_THINGS:
        return subject[2:]
    # A sentence's first word has a capital whether or not it is a name.
    return [word.lower() if word.istitle() else word for word in subject[:1]] + subject[1:]


def _thing(tokens: list[str]) -> str:
    """The head of the noun phrase that the tokens open with, in the plural."""
    nouns: list[str] = []
    for token, following in zip(tokens[:12], [*tokens[1:13], ""], strict=False):
        describes = (
            token.endswith("ing") and (following in _NOT_THINGS or not following.isalpha()) and following
        )
        if nouns and (token in _ENDS or token in _NOT_THINGS or describes or gerund_of_past(token)):
            break
        if token in _ENDS and token not in (",", "and"):
            break
        if _is_common_noun(token):
            nouns.append(token)
    if not nouns:
        return next((_ACRONYMS[token] for token in tokens[:3] if token in _ACRONYMS), "")
    needs_two = nouns[-1].removesuffix("s") in _NEED_A_MODIFIER
    return plural(" ".join(nouns[-2:] if needs_two else nouns[-1:]))


def _is_common_noun(token: str) -> bool:
    plain = token.replace("-", "").isalpha() and token.islower()
    excluded = token in _NOT_THINGS or token in _ENDS or token in _PARTICLES
    return plain and not (excluded or _is_adverb(token) or gerund_of_past(token))


def _is_adverb(token: str) -> bool:
    return token.endswith("ly") and token.lower() not in ("anomaly", "apply", "assembly", "reply", "supply")


def _opening_words(tokens: list[str]) -> str:
    """With no English verb to go by: the first few words that are no name, id or number."""
    clause = list(takewhile(lambda token: token not in ",;:，。、：；", tokens)) or tokens
    if unspaced := "".join(_UNSPACED.findall(" ".join(clause))):
        return unspaced[:16]
    kept = [word for at, word in enumerate(clause) if _is_word(word) and (at == 0 or word == word.lower())]
    kept = kept[:1] + list(takewhile(lambda word: word not in _ENDS, kept[1:3]))
    if len(kept) > 2 and len(kept[-1]) <= 3:
        kept.pop()
    return "" if _AUXILIARIES.issuperset(kept) else " ".join(kept)


def _is_word(token: str) -> bool:
    return token[0].isalpha() and not re.search(r"[\d_@/.=]", token)
