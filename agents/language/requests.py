"""What a user asked for, without the wrappers and greetings around it."""

import re
from collections.abc import Sequence

from agents.english import capitalised
from agents.language.prose import run_together, sentences_in
from agents.text import shorten, value_in
from agents.transcript import Message

Request = list[str]
"""The sentences of a user's message that ask for something."""

MAX_TITLE_LENGTH = 100
MAX_REQUEST_LENGTH = 1_200
MAX_WRAPPED_LENGTH = 200_000

_SHORTEST_GIST = 15
_TAG = re.compile(r"\s*+<([a-zA-Z][\w-]{0,40}+)[^<>\n]{0,100}+>")
_ASIDE_TAG = re.compile(
    r"context|instructions|reminder|system|env|mode|caveat|command|stdout|ide_|files|abort"
)
_FROM_THE_HARNESS = re.compile(r"# \S+\.md instructions|Caveat: |\[Request interrupted|/\w+\s*$")
_GREETING = re.compile(
    r"(?:(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day)|hola|bonjour|hallo|olá|ciao)\b"
    r"(?![./-]\w)"
    r"(?: there| team| again| \w+(?=[,!.]))?|你好|您好|こんにちは|здравствуйте|привет)[\s,.!:，。！、—-]*+",
    re.IGNORECASE,
)
_NO_REQUEST = re.compile(
    r"(?:\W*+(?:yes|yep|yeah|no|nope|ok|okay|sure|alright"
    r"|great|perfect|please|go ahead|proceed|continue|do it"
    r"|thanks?(?: you)?(?: so much| very much)?(?: for [\w ]{1,40})?|bye"
    r"|that's (?:all|it|right|correct|fine)"
    r"|goodbye|sounds good|of course|i confirm|i understand|how are you(?: today)?"
    r"|are you there"
    r"|i hope [\w' ]{1,40}|(?:i need|can you|could you)(?: some)? help(?: me)?|i have a question"
    r"|gracias|merci|danke|sí|oui|ja|谢谢|好的|はい)\b){0,8}+\W*+",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(?:background|context|description|details|summary|task)\W*+", re.IGNORECASE)
_ABOUT_THE_USER = re.compile(
    r"(?:\w+[,!] )?(?:my (?:\w+ ){0,2}(?:name|id|number) is|this is|i'm|i am|it's) \S+(?: \S+)?$",
    re.IGNORECASE,
)
_CASTS_A_ROLE = re.compile(r"you(?: are|'re) (?:an?|the) ", re.IGNORECASE)
_TASK_BELOW = re.compile(
    r"^[#* ]*+(?:your )?task(?: description)?\**+(?::\**+|$)\s*+(.+(?:\n.+)*+)", re.IGNORECASE | re.MULTILINE
)
_POINTS_BELOW = re.compile(
    r"\b(?:this (?:issue|bug|task|problem|ticket)|the following|below)\b", re.IGNORECASE
)


def title_of(messages: Sequence[Message]) -> str:
    """The gist of the first real request, or nothing where there is none."""
    for message in messages:
        if message.role == "user" and (request := request_in(message.content or "")):
            return gist_of(request, MAX_TITLE_LENGTH)
    return ""


def request_in(content: str) -> Request:
    """A user message's sentences, less those that ask for nothing. Empty for "Hi!" and "Yes, go ahead"."""
    typed = unwrapped(content)
    if _CASTS_A_ROLE.match(typed) and (task := _TASK_BELOW.search(typed)):
        typed = task[1]
    sentences = sentences_in(typed[:MAX_REQUEST_LENGTH])[:12]
    if sentences and (greeting := _GREETING.match(sentences[0])):
        sentences[0] = sentences[0][greeting.end() :]
    return [line for line in sentences if not _asks_nothing(line)]


def _asks_nothing(line: str) -> bool:
    return bool(_NO_REQUEST.fullmatch(line) or _HEADING.fullmatch(line) or _ABOUT_THE_USER.match(line))


def gist_of(request: Request, width: int) -> str:
    # "Fix the following:" is the same in every session. The next line tells them apart.
    leads_in = len(request[0]) < 80 and _POINTS_BELOW.search(request[0])
    if leads_in and len(request) > 1 and len(request[1]) > _SHORTEST_GIST:
        return shorten(request[1], width)
    kept = 1
    while kept < min(len(request), 2) and len(" ".join(request[: kept + 1])) <= width:
        kept += 1
    if kept == 1 and len(request) > 1 and len(request[0]) < width // 2:
        kept = 2
    return capitalised(shorten(run_together(request[:kept]), width))


def unwrapped(content: str) -> str:
    """What the person typed, without the tagged blocks that a harness puts before it."""
    text = content[:MAX_WRAPPED_LENGTH]
    position = 0
    while tag := _TAG.match(text, position):
        end = text.find(f"</{tag[1]}", tag.end())
        if not _ASIDE_TAG.search(tag[1].lower()):
            return _TAG.sub(" ", text[tag.end() : end if end > 0 else None])
        if end < 0:
            return ""
        position = text.find(">", end) + 1 or len(text)
    text = text[position:].partition("<system-reminder>")[0].strip()
    if text.startswith("{") and isinstance(record := value_in(text), dict):
        return max((value for value in record.values() if isinstance(value, str)), key=len, default="")
    return "" if _FROM_THE_HARNESS.match(text) else text
