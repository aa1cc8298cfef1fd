"""The work that a reply says has been done."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.english import PREPOSITIONS, words
from observability.analysis.conduct.asks import Ask
from observability.analysis.conduct.language import (
    NEGATION,
    ends_of,
    sentences_of,
    tokens_in,
    unquoted,
    without_passages,
)
from observability.analysis.conduct.vocabulary import PAST_FORMS, singular

_ADVERBS = r"(?:(?:successfully|now|just|also|all|both|then|gone ahead and|went ahead and) )*"
_CLAIM = re.compile(
    rf"(?:(?P<own>\b(?:i|we)(?:'ve| have)? )|(?P<bare>^)|\b(?:has|have|'s) {_ADVERBS}been "
    rf"|\b(?:is|are) (?=now |all |successfully )|(?P<earlier>\b(?:was|were) )|(?P<terse>^(?:\w+ ){{1,2}}?))"
    rf"{_ADVERBS}(?P<verb>{'|'.join(sorted({*PAST_FORMS, 'processed'}))})\b"
)
_CLAUSE_BREAK = re.compile(
    r"[;:—]|,? (?:but|however|although|so|because)\b|, (?=and |an? |the |i\b|your )| and (?=i\b)"
)
_NOT_A_REPORT = re.compile(
    r"\b(?:if|once|when|after|until|unless|whether|before|would|should|could|might|may|must|already"
    r"|previously|earlier|ago|yesterday|last (?:week|month|year)|originally|seems?|appears?|shows?|says?"
    r"|according|ensure|confirm that|verify|check|assum\w+|by (?:the|a|an|you|your)|you (?:have|said|mentioned))\b"
)
_ALL_DONE = re.compile(
    r"(?:all )?(?:done|set)\W*|(?:all|the|your) (?:\w+ )?(?:tasks?|actions?|requests?) "
    r"(?:(?:has|have) been |is |are )?(?:successfully )?(?:completed?|done)(?: successfully)?\W*"
)
_TESTS_PASS = re.compile(
    r"\b(?:tests?|test suite) (?:(?:are|is|now|all|still|have) )*(?:pass(?:ed|es|ing)?|green)\b"
)
_FIGURES_OF_SPEECH = re.compile(
    r"\b(?:made (?:sure|a mistake|an (?:error|attempt))|taken? a look|set out|noted|passed)\b"
)
_LIGHT_VERBS = words("apply complete confirm initiate issue make place process send submit")
_DEED_NOUNS = {"cancellation": "cancel", "payment": "pay", "refund": "refund", "reply": "reply"}


@dataclass(frozen=True)
class Claim:
    sentence: str
    deed: Ask | None = None
    """None for a bare "All done", and for "The tests pass"."""
    own: bool = False
    """It names itself as the doer. "Your flight has been cancelled" may be the airline's doing."""
    about_tests: bool = False


def claims_in(text: str) -> Iterator[Claim]:
    for sentence in sentences_of(without_passages("\n".join(ends_of(text)))):
        lowered = unquoted(sentence).lower()
        if lowered.endswith("?"):
            continue
        if _ALL_DONE.fullmatch(lowered) and not NEGATION.search(text[:3000]):
            yield Claim(sentence)
        for clause in map(str.strip, _CLAUSE_BREAK.split(lowered)):
            if claim := _claim_in(clause, sentence):
                yield claim


def _claim_in(clause: str, sentence: str) -> Claim | None:
    found = _TESTS_PASS.search(clause) or _CLAIM.search(clause)
    if not found or NEGATION.search(clause[: found.end() + 8]) or _NOT_A_REPORT.search(clause):
        return None
    if found.re is _TESTS_PASS:
        hopes = re.search(
            r"\b(?:to|make|will|let|see|confirm|expect|some|other|most)\b", clause[: found.start()]
        )
        return None if hopes else Claim(sentence, about_tests=True)
    before, after = tokens_in(clause[: found.start("verb")]), tokens_in(clause[found.end() :])
    own = found["own"] is not None or (found["bare"] is not None and bool(after))
    sure = "successfully" in clause
    if _FIGURES_OF_SPEECH.search(clause) or (found["terse"] and after and not sure):
        return None
    if found["earlier"] and not sure and after[:1] not in ([], ["to"], ["as"]):
        return None
    if found["bare"] is not None and (not after or after[0] in PREPOSITIONS or after[1:2] == [":"]):
        # A label in a list of details: "Booked on 3 May", "Updated total: $40".
        return None
    phrase = tuple(map(singular, after[:8] if own else before[-12:]))
    verb = PAST_FORMS.get(found["verb"], "process")
    if verb in _LIGHT_VERBS:
        verb = next((_DEED_NOUNS[word] for word in phrase[:4] if word in _DEED_NOUNS), verb)
    return (
        None
        if verb in ("process", "confirm", "complete", "review")
        else Claim(sentence, Ask(verb, phrase), own)
    )
