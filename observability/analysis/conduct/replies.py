"""Whether a reply delivers anything, and what it says."""

import re
from dataclasses import dataclass

from agents.english import capitalised
from agents.language.prose import MAX_PROSE_LENGTH, WRITTEN_CALL, sentences_in, spoken
from observability.analysis.conduct import phrases

_ONLY_DONE = re.compile(r"(?:all )?done\b|all set\b", re.IGNORECASE)
_OPENER = re.compile(
    r"(?:(?:great|good) news|great|perfect|sure|okay|ok|alright|certainly|of course|absolutely|got it"
    r"|excellent|understood|all set|all done|done|hi|hello|thought|therefore|so)"
    r"(?!\.\w)(?:[,.!:]++\s*+|\s[—–-]\s|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reply:
    sentences: list[str]
    """What it states, from the start, up to its first question, plan or apology."""
    delivers: bool
    """False for a refusal, a question back, an error, a plan and "nothing found"."""
    asks: bool


def read_reply(content: str) -> Reply:
    text = spoken(content)
    written_call = WRITTEN_CALL.search(text)
    sentences = _substance(text[: written_call.start()] if written_call else text)
    if not sentences and "```" in text and not written_call:
        return Reply(["Gave a block of code."], delivers=True, asks=False)
    if not sentences and _ONLY_DONE.match(text):
        return Reply(["Done."], delivers=True, asks=False)
    stated: list[str] = []
    for sentence in sentences[:6]:
        if _gives_nothing(sentence.lower(), leads=not stated):
            break
        stated.append(sentence)
    ending = [sentence.lower() for sentence in sentences[-2:]] if len(text) < MAX_PROSE_LENGTH else []
    asks = any(map(phrases.ASKS.search, ending))
    unfinished = bool(written_call) or any(
        phrases.PLANS.search(line) and " not " not in line for line in ending[-1:]
    )
    # A sentence of preamble does not make a refusal an answer.
    gives_up = len(stated) == 1 < len(sentences) and bool(phrases.FALLS_SHORT.search(sentences[1].lower()))
    awaits_an_answer = asks and not _only_offers_more(ending)
    delivers = bool(stated) and not (unfinished or gives_up or awaits_an_answer)
    return Reply(stated, delivers, asks)


def _only_offers_more(ending: list[str]) -> bool:
    """An answer may end with an offer; a proposal that ends with "shall I proceed?" is a question back."""
    question = " ".join(line for line in ending if phrases.ASKS.search(line))
    return bool(phrases.OFFERS.search(question)) and not phrases.AWAITS_A_DECISION.search(question)


def _gives_nothing(sentence: str, *, leads: bool) -> bool:
    if (
        phrases.ASKS.search(sentence)
        or phrases.FALLS_SHORT.search(sentence)
        or phrases.PLANS.search(sentence)
    ):
        return True
    # "You met on Monday, so there is no need to book" is a finding.
    return leads and bool(phrases.FINDS_NOTHING.search(re.split(r",? (?:so|therefore) ", sentence)[0]))


def _substance(text: str) -> list[str]:
    lines = (
        capitalised(line[opener.end() :]) if (opener := _OPENER.match(line)) else line
        for line in sentences_in(text)
    )
    return [line for line in lines if any(map(str.isalnum, line)) and not _is_courtesy(line.lower())]


def _is_courtesy(sentence: str) -> bool:
    return bool(phrases.COURTESY.search(sentence)) and ", but " not in sentence
