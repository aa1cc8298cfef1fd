"""Whether a reply delivers anything, and what it says."""

import re
from dataclasses import dataclass

from agents.effects.names import words_in
from agents.effects.verbs import EFFECTS
from agents.effects.action import Effect
from agents.english import capitalised, past
from agents.summary.prose import MAX_PROSE_LENGTH, parsed, run_together, sentences_in
from agents.text import shorten


def _any_of(*patterns: str) -> re.Pattern[str]:
    """For lower-cased text, which is searched far faster than with IGNORECASE."""
    return re.compile("|".join(patterns))


_THINKING = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL)
_WRITTEN_CALL = re.compile(
    r"""^[ \t]*+(?:Action(?: Input)?:|Observation\b)|<(?:tool_call|function_call)"""
    r"""|\{\s*+["'](?:action|tool|tool_name|function)["']\s*+:""",
    re.MULTILINE,
)
_FINAL_ANSWER = re.compile(r"""final answer(?::|["'],\s*+["']\w+["']:\s*+["'])""", re.IGNORECASE)
_OPENER = re.compile(
    r"(?:(?:great|good) news|great|perfect|sure|okay|ok|alright|certainly|of course|absolutely|excellent|got it"
    r"|understood|all set|all done|done|hi|hello|thought)(?:[,.!:]++\s*+|\s[—–-]\s|$)",
    re.IGNORECASE,
)
_COURTESY = _any_of(
    r"^(?:thanks?\b|you're (?:very )?welcome|(?:i'm |i am )?(?:glad|happy)|have a (?:\w+ ){1,3}?(?:day|trip|flight)"
    r"|safe travels|goodbye|take care|enjoy|no problem|i hope|hope |i (?:\w+ )?understand|i appreciate|good luck"
    r"|i apologi[sz]e for|(?:i'm |i am )?(?:\w+ )?sorry (?:to hear|for|about)|apologies for|summary:?$)",
    r"anything else|(?:further|other|more|additional) (?:questions|assistance|help)|feel free|hesitate",
    r"^(?:please )?let me know if|^if you (?:need|have) any|^(?:do you )?want me to also|algo más|autre chose",
)
_ASKS = _any_of(
    r"[?？؟]\W{0,2}$",
    r"\b(?:please|kindly) (?:\w+ )?(?:provide|confirm|specify|clarify|tell|share|send me|let me know|choose|select)",
    r"\bi(?:'ll| will|'d| would)? (?:first |also |still )?need\b|\blet me know (?:which|what|how|your|when|the)",
    r"请提供|请确认|请问|教えてください",
)
_PLANS = _any_of(
    r"\b(?:i|we)(?:'ll| will| shall| should| must| need to| am going to|'m going to| can now| have to)\b",
    r"\blet(?: me(?! know)|'s| us)\b|^(?:the user|to (?:\w+ ){1,12}?i\b|one moment|please (?:hold|wait))",
    r"\bi (?:can|could|would be happy to|'d be happy to) (?:\w+ )?(?:help|assist)|\bthe next step\b",
)
_FALLS_SHORT = _any_of(
    r"^(?:unfortunately|sorry|i'm sorry|i am sorry|i apologi[sz]e|i'm afraid|error\b|failed\b|unable|agent stopped)",
    r"\b(?:i|we)(?: \w+)?(?: can ?not| can't| could not| couldn't| won't| will not| must decline| failed"
    r"| do not have| don't have| did not| didn't| have not| haven't)\b",
    r"\b(?:unable|not able|n't able|not possible|not allowed|not permitted|not authori[sz]ed|not eligible)\b",
    r"\b(?:cannot|can't|could not|couldn't) (?:be|find|locate)\b|\bsomething went wrong|\bnot (?:been )?found\b",
    r"\b(?:encountered|hit|got|was|is|been|be|returned|ran into|due to) an? (?:\w+ )?(?:error|issue|problem)"
    r"(?! in \S+[./])\b|\berror occurred|\btechnical (?:issue|difficult)|\btimed out\b|\b(?:attempt|call|request) failed",
    r"\blo siento|\bno (?:puedo|pude|se pudo|encontré|se encontr)|\bdésolé|\bje ne (?:peux|trouve)|\bje n'ai pas"
    r"|\bleider\b|\bich (?:kann|konnte) .{0,60}\bnicht|\bnão (?:posso|consegui|encontrei)|\bnon posso|\bmi dispiace",
    r"抱歉|对不起|无法|没有找到|未找到|できません|申し訳|見つかりません|죄송|수 없|извините|не могу|не удалось|не найден",
)
_FINDS_NOTHING = _any_of(
    r"\bthere (?:\w+ ){0,3}?(?:are|is|were|was|be|been) (?:\w+ly )?no\b|\bthere(?:'s no| (?:are|is|were|was)n't)\b",
    r"^(?:no [a-z]|none\b|nothing\b)|\b(?:found|returned|has|have|had|shows?|yielded|that|but) (?:no|nothing|none)\b",
    r"(?:\bnot|n't) (?:\w+ ){1,4}?any\b|\bno (?:\w+ ){0,3}(?:found|results|matches)\b|\bnot (?:exist|return)",
)
_DONE = "|".join(past(verb) for verb, effect in EFFECTS.items() if effect is not Effect.READS)
_CLAIMS = re.compile(rf"(?:^|\b(?:i|i've|have|has|been|was|were|successfully|now) )(?:{_DONE}|canceled)\b")


@dataclass(frozen=True)
class Reply:
    number: int
    sentences: list[str]
    """What it states, from the start, up to its first question, plan or apology."""
    delivers: bool
    """False for a refusal, a question back, an error, a plan and "nothing found"."""
    asks: bool

    @property
    def claims_a_change(self) -> bool:
        return any(_CLAIMS.search(sentence.lower()) for sentence in self.sentences[:2])

    def opening(self, width: int) -> str:
        """Whole sentences where they fit."""
        kept = 1
        while kept < len(self.sentences):
            so_far = " ".join(self.sentences[:kept])
            if so_far[-1] != ":" and len(so_far) + len(self.sentences[kept]) + kept >= width:
                break
            kept += 1
        lines = self.sentences[:kept]
        while len(lines) > 1 and lines[-1].endswith(":"):
            lines.pop()
        return capitalised(shorten(run_together(lines), width))


def read_reply(number: int, content: str) -> Reply:
    text = _spoken(content)
    written_call = _WRITTEN_CALL.search(text)
    sentences = _substance(text[: written_call.start()] if written_call else text)
    if not sentences and "```" in text and not written_call:
        return Reply(number, ["Gave a block of code."], delivers=True, asks=False)
    stated: list[str] = []
    for sentence in sentences[:6]:
        if _gives_nothing(sentence.lower(), leads=not stated):
            break
        stated.append(sentence)
    ending = [sentence.lower() for sentence in sentences[-2:]] if len(text) < MAX_PROSE_LENGTH else []
    asks = any(map(_ASKS.search, ending))
    unfinished = bool(written_call) or any(_PLANS.search(line) and " not " not in line for line in ending[-1:])
    # A sentence of preamble does not make a refusal an answer.
    gives_up = len(stated) == 1 < len(sentences) and bool(_FALLS_SHORT.search(sentences[1].lower()))
    return Reply(number, stated, bool(stated) and not unfinished and not gives_up, asks)


def _gives_nothing(sentence: str, *, leads: bool) -> bool:
    if _ASKS.search(sentence) or _FALLS_SHORT.search(sentence) or _PLANS.search(sentence):
        return True
    # "You met on Monday, so there is no need to book" is a finding.
    return leads and bool(_FINDS_NOTHING.search(re.split(r",? (?:so|therefore|and) ", sentence)[0]))


def _spoken(content: str) -> str:
    """The part meant for the user, out of any thinking or JSON around it."""
    text = content[: MAX_PROSE_LENGTH * 10]
    text = (_THINKING.sub("", text) if "<" in text else text).strip()
    if final := _FINAL_ANSWER.search(text):
        return text[final.end() :].replace("\\n", "\n").rstrip("\"'}` \n")
    data = text.removeprefix("```json").removesuffix("```").strip()
    if not re.match(r"""\{\s*+["'}]|\[\s*+[\[{"'\]]""", data) or _WRITTEN_CALL.search(data):
        return text[:MAX_PROSE_LENGTH]
    return _data_in_words(parsed(data) or parsed(re.sub(r"(?<!\w)'|'(?!\w)", '"', data)))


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
    lines = (line[opener.end() :] if (opener := _OPENER.match(line)) else line for line in sentences_in(text))
    return [line for line in lines if any(map(str.isalnum, line)) and not _COURTESY.search(line.lower())]
