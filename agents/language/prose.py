"""Chat text as plain sentences."""

import re
from functools import lru_cache

from agents.effects.names import words_in
from agents.english import PREPOSITIONS, gerund_of_past, words
from agents.text import value_in
from agents.thinking import thinking_apart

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


def spoken(content: str) -> str:
    """The part meant for the user, out of any thinking or JSON around it."""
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
