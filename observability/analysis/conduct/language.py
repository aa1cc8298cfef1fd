"""Reading a message: its words, and whether it says yes or no."""

import re
from collections.abc import Iterator

from agents.language.prose import CODE_BLOCK, MAX_PROSE_LENGTH, sentences_in, unwrapped

_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]{1,2}\b)?|[,;:]")
_ASSENT = re.compile(
    r"^\W*(?:y|yes|yep|yeah|yup|ya|sure|ok|okay|alright|all right|fine|great|perfect|correct|absolutely"
    r"|definitely|of course|please$|agreed|approved|confirm(?:ed)?|lgtm|no (?:problem|worries)|why not)\b|👍"
    r"|\b(?:go ahead|go for it|proceed|do (?:it|that|so|both)|please do|sounds? (?:good|great|fine)"
    r"|looks? (?:good|great|fine)|(?:that|first|second|third|last) one|i (?:confirm|agree|approve|accept)"
    r"|that(?:'s| is| would be) (?:fine|great|right|correct)|that works|let's go|go with)\b",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"^\W*(?:(?:actually|hmm|oh|um|please|ok|okay|thanks)\W+)*"
    r"(?:no(?! problem| worries)|nope|nah|don't|do not|not (?:yet|now|today)|wait|stop|hold (?:on|off)"
    r"|never ?mind|leave it|i'd rather not|maybe later)\b"
    r"|\b(?:don't|do not) (?:go ahead|proceed|do (?:it|that))",
    re.IGNORECASE,
)


def tokens_in(text: str) -> list[str]:
    """Words in lower case, and the marks that part clauses."""
    return _TOKEN.findall(text.lower().replace("’", "'").replace("e-mail", "email"))


def ends_of(text: str) -> list[str]:
    """A long text's opening and its close, which is where people and agents come to the point."""
    if len(text) <= MAX_PROSE_LENGTH:
        return [text]
    return [text[:MAX_PROSE_LENGTH], text[max(MAX_PROSE_LENGTH, len(text) - MAX_PROSE_LENGTH) :]]


def pieces_of(text: str, length: int) -> Iterator[str]:
    """All of a text, in pieces of at most `length` that end at a line, a sentence or a word if they can."""
    start = 0
    while len(text) - start > length:
        breaks = (text.rfind(mark, start + 1, start + length - 1) for mark in ("\n", ". ", " "))
        end = next((at + 1 for at in breaks if at > 0), start + length)
        yield text[start:end]
        start = end
    yield text[start:]


def all_sentences_of(text: str) -> list[str]:
    """Every sentence of a text, however long. Code blocks are removed first, so no cut falls inside one."""
    prose = CODE_BLOCK.sub("\n", text) if len(text) > MAX_PROSE_LENGTH else text
    return [sentence for piece in pieces_of(prose, MAX_PROSE_LENGTH) for sentence in sentences_in(piece)]


def typed_in(content: str) -> str:
    """What a person typed, less a harness's wrappers, with anything they added after a pasted block."""
    typed = "\n".join(ends_of(unwrapped(content)))
    after = content[-MAX_PROSE_LENGTH:].rpartition(">")[2].strip() if content.startswith("<") else ""
    return typed if after in typed else f"{typed}\n{after}"


def refuses(text: str) -> bool:
    return bool(_REFUSAL.search(text[:300].replace("’", "'")))


def assents(text: str) -> bool:
    return bool(_ASSENT.search(text[:300].replace("’", "'"))) and not refuses(text)
