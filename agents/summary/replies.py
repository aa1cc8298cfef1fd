"""Whether a reply delivers anything, and what it says."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from agents.effects import Effect
from agents.effects.names import words_in
from agents.effects.verbs import EFFECTS
from agents.english import capitalised, gerund, gerund_of_past, words
from agents.foreign import is_english
from agents.summary import phrases
from agents.summary.prose import MAX_PROSE_LENGTH, run_together, sentences_in
from agents.text import shorten, value_in

_THINKING = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL)
_WRITTEN_CALL = re.compile(
    r"""^[ \t]*+(?:Action(?: Input)?:|Observation\b)|<(?:tool_call|function_call)"""
    r"""|\{\s*+["'](?:action|tool|tool_name|function)["']\s*+:""",
    re.MULTILINE,
)
_FINAL_ANSWER = re.compile(r"""final answer(?::|["'],\s*+["']\w+["']:\s*+["'])""", re.IGNORECASE)
_ONLY_DONE = re.compile(r"(?:all )?done\b|all set\b", re.IGNORECASE)
_OPENER = re.compile(
    r"(?:(?:great|good) news|great|perfect|sure|okay|ok|alright|certainly|of course|absolutely|got it"
    r"|excellent|understood|all set|all done|done|hi|hello|thought|therefore|so)"
    r"(?!\.\w)(?:[,.!:]++\s*+|\s[—–-]\s|$)",
    re.IGNORECASE,
)
_ONLY_AN_ID = re.compile(r"(?:the|its|your) (?:\w+ ){0,2}id is:? \S+", re.IGNORECASE)
_OWN_VERB = re.compile(r"(?:\b(?:i|we)(?:'ve| have)? (?:also |just |then )?|^)([a-z]+) (?!on\b|by\b)")
_LOOKING = {gerund(verb) for verb, effect in EFFECTS.items() if effect is Effect.READS} | words(
    "attempting noticing trying using"
)
_PADDING = re.compile(
    r"(?<=\w) successfully(?= \w|\.)|,? as (?:you )?requested(?=\.)"
    r"|^Based on (?:the|my) (?:\w+ ){0,2}(?:results?|information|data), "
)


@dataclass(frozen=True)
class Reply:
    number: int
    sentences: list[str]
    """What it states, from the start, up to its first question, plan or apology."""
    delivers: bool
    """False for a refusal, a question back, an error, a plan and "nothing found"."""
    asks: bool
    instead: list[str] = field(default_factory=list)
    """After an opening refusal, what it says that it did."""

    @cached_property
    def _claim(self) -> int | None:
        return next(
            (
                at
                for at, line in enumerate(self.sentences[:3])
                if phrases.CLAIMS_A_CHANGE.search(line.lower())
            ),
            None,
        )

    @property
    def claims_a_change(self) -> bool:
        return self._claim is not None

    def opening(self, width: int) -> str:
        return _fit(self.sentences, width)

    def account(self, width: int) -> str:
        """From where it says what was done. Nothing if it does not, as far as its language lets us tell."""
        if self._claim is not None:
            return _fit(self.sentences[self._claim :], width)
        if told := [at for at, line in enumerate(self.sentences[:3]) if _tells_of_a_deed(line)]:
            return _fit(self.sentences[told[0] :], width)
        may_be_one = self.delivers and not is_english(" ".join(self.sentences))
        return self.opening(width) if may_be_one else ""


def _tells_of_a_deed(sentence: str) -> bool:
    """In a verb that no tool is named with: "I've passed it to the vet"."""
    verbs = (gerund_of_past(word) for word in _OWN_VERB.findall(sentence.lower()))
    return any(verb and verb not in _LOOKING for verb in verbs)


def _fit(sentences: list[str], width: int) -> str:
    """Whole sentences where they fit."""
    kept = 1
    while kept < len(sentences):
        so_far = " ".join(sentences[:kept])
        if so_far[-1] != ":" and len(so_far) + len(sentences[kept]) + kept >= width:
            break
        kept += 1
    while kept > 1 and sentences[kept - 1].endswith(":"):
        kept -= 1
    first, *rest = sentences[:kept]
    text = run_together([first, *(line for line in rest if not _ONLY_AN_ID.fullmatch(line))])
    return capitalised(shorten(_PADDING.sub("", text), width))


def read_reply(number: int, content: str) -> Reply:
    text = _spoken(content)
    written_call = _WRITTEN_CALL.search(text)
    sentences = _substance(text[: written_call.start()] if written_call else text)
    if not sentences and "```" in text and not written_call:
        return Reply(number, ["Gave a block of code."], delivers=True, asks=False)
    if not sentences and _ONLY_DONE.match(text):
        return Reply(number, ["Done."], delivers=True, asks=False)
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
    later = [] if stated else sentences[1:6]
    instead = [
        line for line in later if _tells_of_a_deed(line) and not _gives_nothing(line.lower(), leads=True)
    ]
    return Reply(number, stated, delivers, asks, instead)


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


def _spoken(content: str) -> str:
    """The part meant for the user, out of any thinking or JSON around it."""
    text = content[: MAX_PROSE_LENGTH * 10]
    text = (_THINKING.sub("", text) if "<" in text else text).strip()
    if final := _FINAL_ANSWER.search(text):
        return text[final.end() :].replace("\\n", "\n").replace('\\"', '"').rstrip("\"'}` \n")
    data = text.removeprefix("```json").removesuffix("```").strip()
    if not re.match(r"""\{\s*+["'}]|\[\s*+[\[{"'\]]""", data) or _WRITTEN_CALL.search(data):
        return text[:MAX_PROSE_LENGTH]
    return _data_in_words(value_in(data))


def _data_in_words(data: object) -> str:
    if isinstance(data, list):
        return "\n".join(_data_in_words(row) if isinstance(row, dict) else str(row) for row in data[:3])
    if not isinstance(data, dict) or data.get("error"):
        return ""
    facts = {key: str(value) for key, value in data.items() if isinstance(value, str | int | float)}
    for key in ("answer", "message", "response", "summary", "text", "content"):
        if key in facts:
            return facts[key]
    return ", ".join(f"{' '.join(words_in(key))}: {value}" for key, value in facts.items())


def _substance(text: str) -> list[str]:
    lines = (
        capitalised(line[opener.end() :]) if (opener := _OPENER.match(line)) else line
        for line in sentences_in(text)
    )
    return [line for line in lines if any(map(str.isalnum, line)) and not _is_courtesy(line.lower())]


def _is_courtesy(sentence: str) -> bool:
    return bool(phrases.COURTESY.search(sentence)) and ", but " not in sentence
