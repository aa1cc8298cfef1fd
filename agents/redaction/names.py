"""What the name of a variable, a field or an option says about its value."""

import base64
import re
from enum import Enum, auto
from functools import lru_cache

from agents.redaction.found import is_stand_in, looks_random

_LONGEST_NAME = 80
# In lower case, what every name of a secret holds.
NAME_WORD = (
    r"pass(?:wo?r?d|phrase|code|[^a-z]|$)|pwd|[-_]pw|secret|key|token|cookie|auth(?:[^o]|oriz|$)|credential"
)
COOKIES = re.compile(r"""[\w.-]++=(?:"[\w%+/=.:|-]++"|[^\s"'\\;]*+)(?:; ?[\w.-]++=[^\s"'\\;]*+)*+""")


class Holds(Enum):
    """What a name says that its value is, surest first. The less sure, the more the value must look it."""

    PASSWORD = auto()
    KEY = auto()
    COOKIE = auto()
    TOKEN = auto()
    PERHAPS_PASSWORD = auto()
    PERHAPS_KEY = auto()


_WORDS = {
    Holds.PASSWORD: r"pass_?(?:word|wd|phrase|code)"
    r"|(?:(?<=_)|(?<=require)|(?<=store)|(?<=ssh))pass|pwd|(?<=_)pw",
    Holds.KEY: r"secret(?:_?(?:access_?)?key)?"
    r"|(?:api|private|signing|encryption|account|master|subscription)_?key"
    r"|(?:access|refresh|auth|api|bearer|session|bot)_?token",
    Holds.COOKIE: "cookie",
    Holds.TOKEN: r"token|authorization|credentials?|access_?key",
    Holds.PERHAPS_PASSWORD: r"(?<![a-z])(?:pass|passwords|secrets)",
    Holds.PERHAPS_KEY: r"(?<![a-z])(?:(?:api|app)?keys?|auth|tokens|cookies)",
}
_WORD = re.compile("(?:{})(?![a-z])".format("|".join(f"(?P<{k.name}>{v})" for k, v in _WORDS.items())))
_BREAK = re.compile(r"[^A-Za-z0-9_]|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# After the word, these tell one secret from another…
_WHICH = re.compile(
    r"(?:_?\d+|_(?:prod|production|staging|dev|test|live|old|new|base|value|plain|b64|base64|confirm(?:ation)?))*"
)
# …and these make it the name of something about a secret.
_ABOUT = re.compile(
    r"_(?:id|arn|name|ref|file(?:name)?|path|dir|ur[il]|endpoint|host|port|type|kind|format|prefix|header|field|param"
    r"|label|placeholder|prompt|hint|text|message|error|help|regex|pattern|policy|mode|method|provider"
    r"|backend|manager|store|class|model|hasher|alg(?:orithm)?|scheme|version|env|var|command|source"
    r"|location|domain|region|scope|username|email|len(?:gth)?|size|min|max|count|limit|round|attempt"
    r"|timeout|ttl|age|lifetime|expir[a-z]+|day|hour|minute|second|at|date|time|reset|rotation|status"
    r"|enabled|required|auth(?:entication)?|fingerprint|usage)s?(?![a-z])"
)
_NO_SECRET = re.compile(
    r"(?:(?:page|next|continuation|sync|cursor|idempotency|[a-z]os|pad)_?token"
    r"|(?:boarding|season|day|lounge|first|second|tests|checks)_pass|existing_secret"
    r"|(?:public|pub|publishable|site|host|cache|idempotency|dedup[a-z]*|primary|foreign|sort|partition|row|object"
    r"|s3|file|issue|project|lookup|routing|group|item|record|message|session|thread|unique)_key)$"
)
# How a step went, which the conduct checks must still be able to read.
_STATUS = re.compile(
    r"succe(?:ss(?:ful)?|eded)|fail(?:ed|ure)?|error|denied|(?:in)?valid|(?:in)?correct|expired|pending|unknown"
    r"|done|sent|reset|changed|updated|required|missing|true|false|none|null",
    re.IGNORECASE,
)
ABOUT_SECRETS = re.compile("pass|pwd|secret|token|key", re.IGNORECASE)
_PLACE = re.compile(
    r"(?:~|\.{0,2})/[a-z_.][\w.-]*+(?:/[\w.-]*+)*+|/(?:Users|Volumes)/.*|[A-Z]:\\.*|https?://.*"
)
# Words and numbers, as in a date, a path or `plan_2026_monthly`.
_READABLE = re.compile(r"(?:(?:[A-Za-z]++\d*+|\d++(?:T\d++|Z)?)(?:[-_./:@+=,]++|$)){2,}+")
_CLASS_NAME = re.compile(r"[a-z]*+(?:[A-Z]{1,4}+[a-z]{2,}+\d{0,2}+)++")
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_OPAQUE = re.compile(r"[\w+/.~-]++=*+", re.ASCII)


@lru_cache(maxsize=4096)
def held_under(name: str) -> Holds | None:
    """The kind of secret that a name implies, by its last secret word and the words after that."""
    words = _BREAK.sub("_", name).lower()
    found = list(_WORD.finditer(words))
    if not found or _NO_SECRET.search(words, 0, found[-1].end()):
        return None
    word, rest = found[-1], words[found[-1].end() :]
    holds = Holds[word.lastgroup or ""]
    if word[0] in ("pass", "pw") and f"_{word[0]}" in words and f"_{word[0]}" not in name.lower():
        holds = Holds.PERHAPS_PASSWORD  # `smtp_pass` is a password, but `renderPass` and "Rail pass" are not.
    if _WHICH.fullmatch(rest):
        return holds
    if _ABOUT.search(rest):
        return None
    if holds in (Holds.PASSWORD, Holds.KEY):  # `DB_PASSWORD_REPORTING` is one, but `TEST_PASS_RATE` is not.
        return holds if name.isupper() and word[0] != "pass" else Holds.PERHAPS_PASSWORD
    return Holds.PERHAPS_KEY


def is_secret_under(name: str, value: str) -> bool:
    """Whether a value is secret under this name. It must be known to be data, and not a variable's name."""
    holds = held_under(name[-_LONGEST_NAME:])
    if not holds or len(value) < 4 or is_stand_in(value) or _STATUS.fullmatch(value):
        return False
    if _PLACE.fullmatch(value) and len(value) != 40:  # An AWS key can open with a slash.
        return False
    if holds is Holds.COOKIE and COOKIES.match(value):
        return True
    if " " in value:  # A label or a message, unless it is a phrase to sign in with.
        if name.lower().endswith(("cookie", "authorization")):
            return bool(COOKIES.match(value)) or value.startswith(("Basic ", "Bearer ", "Token ", "ApiKey "))
        return holds is Holds.PASSWORD and not ABOUT_SECRETS.search(value) and value == value.strip()
    return _looks_the_part(holds, name, value)


def _looks_the_part(holds: Holds, name: str, value: str) -> bool:
    match holds:
        case Holds.PASSWORD:
            return True
        case Holds.KEY:
            return len(value) >= 6
        case Holds.COOKIE | Holds.TOKEN:
            return looks_random(value, 16)
        case Holds.PERHAPS_PASSWORD:
            return _is_unreadable(value, 8)
    if name.lower() == "key" or not _OPAQUE.fullmatch(value):  # Alone, it is as in "key and value".
        return False
    if _UUID.fullmatch(value):  # A record's key, but for in the environment.
        return name.isupper()
    return _is_unreadable(value, 20) or _is_a_login(name, value)


def _is_unreadable(value: str, shortest: int) -> bool:
    return looks_random(value, shortest) and not (_READABLE.fullmatch(value) or _CLASS_NAME.fullmatch(value))


def _is_a_login(name: str, value: str) -> bool:
    """Whether a value is `user:password` in Base64, as Docker and npm keep it."""
    try:
        login = base64.b64decode(value, validate=True).decode()
    except ValueError:
        return False
    return name.lower().endswith("auth") and ":" in login and login.isprintable()
