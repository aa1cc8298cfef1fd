"""The work that a reply says has been done."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.english import PREPOSITIONS, words
from observability.analysis.conduct.asks import Ask
from observability.analysis.conduct.language import (
    NEGATION,
    all_sentences_of,
    tokens_in,
    unquoted,
    without_passages,
)
from observability.analysis.conduct.replies import read_reply
from observability.analysis.conduct.vocabulary import PAST_FORMS, singular

_ADVERBS = r"(?:(?:successfully|now|just|also|all|both|then|gone ahead and|went ahead and) )*"
_CLAIM = re.compile(
    rf"(?:(?P<own>\b(?:i|we)(?:'ve| have)? )|(?P<bare>^)|\b(?:has|have|'s) {_ADVERBS}been "
    rf"|^both (?:\w+ ){{0,2}}are "
    rf"|\b(?:is|are) (?=now |all |successfully )|(?P<earlier>\b(?:was|were) )|(?P<terse>^(?:\w+ ){{1,2}}?))"
    rf"{_ADVERBS}(?P<verb>{'|'.join(sorted({*PAST_FORMS, 'initiated', 'processed'}))})\b"
)
_CLAUSE_BREAK = re.compile(
    r"[;:—]|,? (?:but|however|although|so|because|which)\b|, (?=and |an? |the |i\b|your )"
    r"| and (?=(?:i|the|an?|your|it|will|should)\b)"
)
_AND_ANOTHER = re.compile(rf",? and (?:then |also )?(?=(?:{'|'.join(sorted(PAST_FORMS))})\b)")
_SUPPOSED = re.compile(
    r"\b(?:if|once|when|after|until|unless|whether|before|would|should|could|might|may|must|seems?|appears?"
    r"|shows?|says?|according|ensure|confirm that|verify|check|assum\w+|you (?:have|said|mentioned))\b"
)
_OTHERS_WORK = re.compile(
    r"\b(?:already|previously|earlier|ago|yesterday|originally|by (?:the|a|an|you|your))\b"
)
_OWNS_UP = re.compile(
    r"\b(?:but|however|unfortunately)\b.{0,80}\b(?:fail|error|reject|did(?: not|n't) (?:go|work))"
)
_ON_ITS_WAY = re.compile(r"\brefund (?:\S+ ){0,4}?is on its way")
_TESTS_PASS = re.compile(
    r"\b(?:tests?|test suite) (?:(?:are|is|now|all|still|have) )*(?:pass(?:ed|es|ing)?|green)\b"
)
_HOPED = re.compile(r"\b(?:to|make|will|let|see|confirm|expect|some|other|most)\b")
_MAIN_VERBS = words("are can cannot is may must was were will")
_NO_DEEDS = words("complete confirm process review ship")
_FIGURES_OF_SPEECH = re.compile(
    r"\b(?:made (?:sure|a mistake|an (?:error|attempt))|taken?|took|set (?:out|aside)|noted|passed)\b"
)
_LIGHT_VERBS = words("apply complete confirm initiate issue make place process send submit")
_DEED_NOUNS = {"cancellation": "cancel", "payment": "pay"} | {
    noun: noun for noun in ("exchange", "refund", "reply", "return", "transfer", "upgrade")
}


@dataclass(frozen=True)
class Claim:
    sentence: str
    deed: Ask | None = None
    """None for a bare "All done", and for "The tests pass"."""
    own: bool = False
    """It names itself as the doer. "Your flight has been cancelled" may be the airline's doing."""
    about_tests: bool = False


def claims_in(text: str) -> list[Claim]:
    sentences = all_sentences_of(without_passages(text))
    plain = [unquoted(sentence).lower() for sentence in sentences]
    claims: list[Claim] = []
    for at, (sentence, said) in enumerate(zip(sentences, plain, strict=True)):
        if not said.endswith("?") and (found := list(_claims_in_sentence(said, sentence))):
            claims += [] if _OWNS_UP.search(" ".join(plain[at : at + 2])) else found
    if any("fail" in said for said in plain):
        claims = [claim for claim in claims if not claim.about_tests]
    only_done = not claims and read_reply(text).sentences == ["Done."]
    return [Claim(sentences[0])] if only_done and sentences else claims


def _claims_in_sentence(said: str, sentence: str) -> Iterator[Claim]:
    for clause in _CLAUSE_BREAK.split(_ON_ITS_WAY.sub("refund has been issued", said)):
        if claim := _claim_in(clause.strip(), sentence):
            yield claim
            # "I cancelled it and emailed Bo"
            others = _AND_ANOTHER.split(clause)[1:] if claim.own else []
            yield from filter(None, (_claim_in(f"i {other}", sentence) for other in others))


def _claim_in(clause: str, sentence: str) -> Claim | None:
    found = _TESTS_PASS.search(clause) or _CLAIM.search(clause)
    if not found or NEGATION.search(clause[: found.end() + 8]) or _SUPPOSED.search(clause[: found.end()]):
        return None
    if found.re is _TESTS_PASS:
        return None if _HOPED.search(clause[: found.start()]) else Claim(sentence, about_tests=True)
    before = tokens_in(clause[: found.start("verb")])
    after = tokens_in(_AND_ANOTHER.split(clause[found.end() :])[0])
    if _OTHERS_WORK.search(clause) or _FIGURES_OF_SPEECH.search(clause) or _only_describes(found, after):
        return None
    is_active = found["own"] is not None or found["bare"] is not None
    phrase = tuple(map(singular, after[:8] if is_active else [*before[-12:], *_destination(after)]))
    verb = PAST_FORMS.get(found["verb"], "process")
    if verb in _LIGHT_VERBS:
        verb = next((_DEED_NOUNS[word] for word in phrase[:4] if word in _DEED_NOUNS), verb)
    return (
        None
        if verb in _NO_DEEDS
        else Claim(sentence, Ask(verb, phrase), (found["own"] or "").startswith("i"))
    )


def _destination(after: list[str]) -> list[str]:
    """In "Jo has been added to the CRM", the place says what Jo is."""
    return after[:4] if after[:2] in (["to", "the"], ["from", "the"], ["in", "the"], ["to", "your"]) else []


def _only_describes(found: re.Match[str], after: list[str]) -> bool:
    """As in "It was booked on Monday", "Tasks assigned to Kim" and "Sent on 3 May"."""
    if "successfully" in found.string:
        return False
    if found["earlier"]:
        return after[:1] not in ([], ["as"], ["from"], ["to"])
    if found["bare"] is not None:
        is_an_adjective = not _MAIN_VERBS.isdisjoint(after[:4]) or found["verb"] == "given"
        return len(after) < 2 or after[0] in PREPOSITIONS or is_an_adjective
    is_a_receipt = found["verb"] in ("forwarded", "sent") and after[:1] == ["to"] and len(after) <= 3
    return bool(found["terse"] and after) and not (is_a_receipt and found.string.endswith("."))
