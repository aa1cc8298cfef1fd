"""Chat text as plain sentences, and the request in a user's message without wrappers or greetings."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agents.effects.names import words_in
from agents.text import shorten, value_in
from agents.text.english import PREPOSITIONS, capitalised, gerund_of_past, words
from agents.text.thinking import thinking_apart
from agents.transcript import Message

MAX_PROSE_LENGTH = 3_000

CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200}+)\]\([^()\s]{0,500}+\)")
_MARKUP = re.compile(r"\*\*|`|^[ \t]*+(?:#{1,6} |[-*•>] |\d{1,2}[.)] |[-=|: ]{3,}+$)", re.MULTILINE)
_SENTENCE_END = re.compile(
    r"\n|(?<=[。！？])|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|vs|No)\.)"
    r"(?<!\b(?:e\.g|i\.e|Mrs)\.) (?![a-z])"
    r"|(?<=[!?]) |(?<=[.!?]['\"”’]) (?=[A-Z])"
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_FILLER = PREPOSITIONS | words("""
    all and any are been can for had has have her his its not now our please successfully that the their
    them they this was were will you your
""")
# What a log or a harness leaves in place of content that is not text.
_PLACEHOLDER = re.compile(
    r"[\[<(](?:(?:tool|function)[ _-]?(?:use|call|result|output|response)s?"
    r"|no (?:content|output|response|text)"
    r"|(?:\w{1,20}_)?(?:image|audio|video|file|document|attachment|screenshot|thinking)(?:_\w{1,20})?"
    r"|empty|redacted|truncated|omitted|object object)"
    r"(?: ?[:#][^\[\]<>()\n]{0,200}+| \d++| omitted| removed)?[\]>)]",
    re.IGNORECASE,
)
_LEADING_PLACEHOLDERS = re.compile(rf"^(?:[ \t]*+{_PLACEHOLDER.pattern})++", re.IGNORECASE | re.MULTILINE)
WRITTEN_CALL = re.compile(
    r"""^[ \t]*+(?:Action(?: Input)?:|Observation\b)|<(?:tool_call|function_call)"""
    r"""|\{\s*+["'](?:action|tool|tool_name|function)["']\s*+:""",
    re.MULTILINE,
)
_FINAL_ANSWER = re.compile(r"""final answer(?::|["'],\s*+["']\w+["']:\s*+["'])""", re.IGNORECASE)


RequestSentences = list[str]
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


def spoken(content: str) -> str:
    """Extract the part of a reply that is meant for the user, without any thinking or JSON around it."""
    text = thinking_apart(content[: MAX_PROSE_LENGTH * 10], opening_optional=False, anywhere=True).answer
    if final := _FINAL_ANSWER.search(text):
        return text[final.end() :].replace("\\n", "\n").replace('\\"', '"').rstrip("\"'}` \n")
    data = text.removeprefix("```json").removesuffix("```").strip()
    if not re.match(r"""\{\s*+["'}]|\[\s*+[\[{"'\]]""", data) or WRITTEN_CALL.search(data):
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


def sentences_in(text: str) -> list[str]:
    """The sentences at the start of a text, without code blocks, Markdown and placeholders."""
    plain = CODE_BLOCK.sub("\n", text[:MAX_PROSE_LENGTH].replace("’", "'").replace("\\n\\n", " "))
    plain = _MARKUP.sub("", _LINK.sub(r"\1", plain) if "](" in plain else plain)
    plain = _LEADING_PLACEHOLDERS.sub("", plain)
    return [line for part in _SENTENCE_END.split(plain) if (line := " ".join(part.split()))]


def run_together(sentences: list[str]) -> str:
    """Join sentences into one line, with semicolons between list items that had only line breaks."""
    closed = [line if line[-1] in ".!?:;,。！？：\"'”" else f"{line};" for line in sentences[:-1]]
    return " ".join(closed + sentences[-1:])


def is_placeholder(text: str) -> bool:
    return bool(_LEADING_PLACEHOLDERS.fullmatch(text.strip()))


def full_stop(text: str) -> str:
    return text if text.rstrip("\"'’”)")[-1:] in ".!?…。！？" else text.rstrip(":;,") + "."


def stems_in(text: str) -> set[str]:
    """Rough stems, enough to tell that "Emailed the refunds" speaks of `send_email` and `issue_refund`."""
    return {
        _rough_stem(word) for word in _WORD.findall(text[:MAX_PROSE_LENGTH].lower()) if word not in _FILLER
    }


@lru_cache(maxsize=8192)
def _rough_stem(word: str) -> str:
    stem = re.sub(r"(?:ing|ies|es|s|e|y)$", "", gerund_of_past(word) or word)
    return (stem[:-1] if stem[-2:-1] == stem[-1:] else stem).removesuffix("y")[:6]


def title_of(messages: Sequence[Message]) -> str:
    """A session's title: the gist of its first real request, or empty where there is none."""
    for message in messages:
        if message.role == "user" and (request := request_in(message.content or "")):
            return gist_of(request, MAX_TITLE_LENGTH)
    return ""


def request_in(content: str) -> RequestSentences:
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


def gist_of(request: RequestSentences, width: int) -> str:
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
