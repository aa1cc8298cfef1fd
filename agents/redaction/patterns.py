"""Finding secrets, email addresses and card numbers by their form, or by their place in a command."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

# Not in the middle of a word. An escaped line end, a colour code and a URL's escapes also end one.
START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\[\dm)|(?<=[\[;]\d\dm))"
# What stands before a line's own text: a file's name, a line number, a diff's mark, indentation.
GUTTER = r"(?:[ \t]{0,8}+(?:[\w./-]{1,60}[:-])?\d{1,6}+(?:[ \t→|:-]|\\t))?[ \t+>#|*-]{0,40}+"

_STAND_IN = re.compile(
    r"""\[redacted.*|\$[A-Z_]+\d?|\$[a-z_]+|\$[{(].*|\{.*\}|\{\{.*|<.*>|%\(?\w*\)?s|%\w+%|.*(?:\.\.\.|…)
    |(?:[A-Za-z]{1,8}[-_]){0,2}[*xX•._-]+|[A-Z]+(?:_[A-Z]+)+
    |(?i:(?:your|insert|enter|replace)[-_ ][a-z_ -]*|\[?redacted\]?|true|false|null|none|undefined|string
    |required|optional|hidden|missing|invalid|expired|pass(?:word)?|secret|token|api[-_ ]?key)""",
    re.VERBOSE | re.DOTALL,
)
_DIGIT, _LETTER, _HUMP = re.compile(r"\d"), re.compile("[A-Za-z]"), re.compile("[a-z][A-Z]")


_RUN = r"[A-Za-z0-9_-]"
# API keys by issuer: the prefix, and the rest. Like all patterns here for a form, they take linear time.
_KEYS = {
    "OpenAI, Anthropic and their like": ("sk-", rf"{_RUN}{{20,}}+"),
    "Stripe": ("sk_(?:live|test)_|rk_(?:live|test)_|whsec_", r"[A-Za-z0-9+/=]{16,}+"),
    "AWS": ("AKIA|ASIA", r"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    "GitHub": ("gh[pousr]_|github_pat_", r"[A-Za-z0-9_]{30,}+"),
    "GitLab": ("gl(?:pat|rt|dt|ptt)-", rf"{_RUN}{{20,}}+"),
    "Google": (r"AIza|ya29\.|GOCSPX-", rf"{_RUN}{{24,}}+"),
    "Slack": ("xox[abeoprs]-|xapp-", r"[A-Za-z0-9-]{16,}+"),
    "SendGrid": (r"SG\.", rf"{_RUN}{{16,32}}+\.{_RUN}{{30,}}+"),
    "Hugging Face, Groq, npm, Replicate": ("hf_|gsk_|npm_|r8_", r"[A-Za-z0-9]{30,}+"),
    "xAI, Perplexity": ("xai-|pplx-", r"[A-Za-z0-9]{40,}+"),
    "DigitalOcean, Shopify, Databricks": ("do[opr]_v1_|shp(?:at|ss|ca)_|dapi", r"[a-f0-9]{32,}+"),
    "PyPI, Vault, LangSmith": (r"pypi-AgE|hv[sb]\.|lsv2_", rf"{_RUN}{{30,}}+"),
    "Onmission": ("om_", rf"{_RUN}{{43}}(?!{_RUN})"),
}
KEY_CUE = "|".join(opening for opening, _ in _KEYS.values())
_OPENING = re.compile(KEY_CUE)
_ANY_KEY = "|".join(f"(?:{opening})({rest})" for opening, rest in _KEYS.values())
_KEY = re.compile(rf"{START}(?<![A-Za-z0-9][_-])(?:{_ANY_KEY})")
# Such as `sk-learn-pipeline-for-2024-data`.
_WORDS = re.compile(r"(?:(?:[a-z]{1,14}|\d{1,4}|[a-z]{1,8}\d{1,2})(?:[-_]|$)){3,}+")

# Its second part is optional so that a long run is passed over once, and not from each `eyJ` in it.
_JWT = re.compile(rf"{START}eyJ{_RUN}{{8,}}+((?:\.{_RUN}{{8,}}+){{1,4}}+)?")
_BEARER = re.compile(rf"(?i:{START}bearer)(?: {{1,4}}|%20)([A-Za-z0-9._~+/|:-]{{8,}}+=*+)")
_AUTHORIZATION = re.compile(
    r"""(?i)authorization[\\"']{0,4} ?[:=,] ?[\\"']{0,4}"""
    r"""(?:basic|bearer|token|bot|apikey) ([\w.~+/|:-]{6,}+=*+)"""
)

_EDGE = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY_LINE = r"(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): [\w,-]++)"
_NEXT_LINE = (
    rf"(?:(?:\s|\\++[nr])*+{_KEY_LINE}"
    rf"""|(?:["', +]{{0,4}}+(?:\r?\n|\\++[nr]))++{GUTTER}["']?{_KEY_LINE})"""
)
_PRIVATE_KEY = re.compile(
    # A truncated key has no END line.
    rf"-----BEGIN {_EDGE}(?:(?:[^-]|-(?!----[A-Z])){{0,20000}}+-----END {_EDGE}|{_NEXT_LINE}++)"
)
# A private key whose BEGIN line is missing.
_KEY_END = re.compile(
    rf"(?m)^{GUTTER}(?P<key>[A-Za-z0-9+/]{{60,76}}+(?:\r?\n{GUTTER}[A-Za-z0-9+/=]++(?=\r?\n))*+)"
    rf"(?P<end>\r?\n{GUTTER}END {_EDGE})?"
)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{16}")


_ARGUMENT = r"""(?:\\?"([^"\n]{1,200}?)\\?"|'([^'\n]{1,200}+)'|(?!-)([^\s"'`\\;&|<>)]{1,200}+))"""
# The rest of one command, which may go on over several lines.
_FURTHER = r"(?=\s)(?:[^\n|;&\\]|\\\r?\n){0,200}?(?<=\s)"
# By command: what comes before its password.
_OPTIONS = {
    r"mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?|7z[az]?": r"-p(?!\d+:\d)",
    r"(?:docker|podman|nerdctl|buildah|skopeo|registry|az|oc|cf) login": "-p[ =]?",
    r"mongo(?:sh|dump|restore|export|import)": "-p ",
    r"redis-cli|valkey-cli": "(?:-a|--pass) ",
    r"sqlcmd|bcp|unzip|zip": "-P ",
    r"ldap(?:search|add|modify|delete|whoami)": "-w ",
    r"openssl": "-pass(?:in|out|word)? pass:",
    r"htpasswd": r"-[A-Za-z]{0,4}b[A-Za-z]{0,4} (?:\S{1,100} ){1,2}",
    r"gh secret set": "(?:-b|--body) ",
}
_QUOTED = r"""\\?["']([^"'\n]{1,200}?)\\?["']"""
_SQL_TEXT = r"'((?:[^'\n]|''){1,200}+)'"

# Patterns whose last matching group is the secret, each keyed by a cue that the text must contain.
_PLACES = {
    r"://[^\s/]*@": r"""://[^\s/:"'\\<>\[]{0,200}+:([^\s/"'\\]{1,500})@(?=[\w\[])""",
    "hooks": r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{30,}+)",
    "(?i:sig(?:nature)?=)": r"(?:[?&;]|\\u0026)(?i:sig|(?:[a-z_-]{1,12}[-_])?signature)=([\w%+/=~-]{16,}+)",
    "curl ": r"""curl [^\n|;]{0,200}?(?<= )(?:(?:-u|--user) ["']?[\w.@-]{1,80}+:([^\s"'\\]++)"""
    r"""|(?:-b|--cookie) ["']?([\w.-]{1,80}+=[^\s"'\\;]++(?:; ?[\w.-]++=[^\s"'\\;]*+)*+))""",
    **{names: rf"{START}(?:{names}){_FURTHER}{option}{_ARGUMENT}" for names, option in _OPTIONS.items()},
    "sshpass": rf"sshpass (?:-v )?-p ?{_ARGUMENT}",
    "--password-stdin|sudo -S": rf"echo (?:-n )?{_ARGUMENT} ?\| ?"
    r"(?:sudo -S|[^\n|;&]{0,200}?--password-stdin)",
    "chpasswd": r"""echo ["']?[\w.-]{1,40}+:([^\s"']{1,200}+)["']? ?\| ?(?:sudo )?chpasswd""",
    "(?i:password e?')": rf"(?:PASSWORD|(?i:(?:with|login|encrypted|superuser) password)) E?{_SQL_TEXT}",
    "(?i:identified )": r"(?:IDENTIFIED|(?<=['`])(?i: identified))(?i: with \w{1,40})? "
    rf"(?i:by) {_SQL_TEXT}",
    # In code: a pair to sign in with, and what a browser is to type into a password's field.
    r"auth ?= ?\(|Auth\(": rf"(?:auth ?= ?|(?:Basic|Digest)Auth)\({_QUOTED}, ?{_QUOTED}\)",
    r"(?:fill|type)\(": rf"(?:fill|type)\((?=[^\n,]{{0,80}}(?i:password)){_QUOTED}, ?{_QUOTED}",
    r"(?i:password).*fill\(": rf"(?i:password)[^\n(]{{0,40}}\)\.fill\({_QUOTED}",
    # .netrc
    "login ": rf"(?:machine \S{{1,200}}+|default)(?:\s|\\n){GUTTER}login \S{{1,200}}?(?:\s|\\n){GUTTER}"
    r"""password ([^\s"\\]++)""",
    # .pgpass
    r":(?:[56]4[23]\d|\*):": r"(?<=[\w*]):(?:[56]4[23]\d|\*):(?:[A-Za-z_][\w-]{0,62}+|\*):[\w.@-]{1,63}+:"
    r"""([^\s"'\\]++)""",
}

_CREATES_SECRET = re.compile(r"create secret (?:[^\n|;&\\]|\\\r?\n|\\)*+")
_LITERAL = re.compile(rf"""--from-literal[= ]["']?[\w.-]{{1,80}}+={_ARGUMENT}""")
_DOCUMENT_END = re.compile(rf"^{GUTTER}(?<=---)$|^{GUTTER}(?<=- )apiVersion:", re.MULTILINE)
_KIND = re.compile(r"kind: Secret\r?$", re.MULTILINE)
_DATA = re.compile(rf"^({GUTTER})(?:data|stringData):\r?$", re.MULTILINE)
_ENTRY = re.compile(
    rf"""\r?\n({GUTTER})(?:[\w.-]++: ++)?(?:"([^"\n]++)"|'([^'\n]++)'|([^\r\n]++))[^\r\n]*+"""
)


EMAIL_CUE = "@|%40"
CARD_CUE = r'\d{4}[ -]?\d{4}|(?i:cv[vc]2?|pin|code)\\*": ?\\*"?\d{3}'

# Starts at the @ sign, since trying each word for a mailbox would take many times as long.
_DOMAIN = re.compile(r"(?:@|%40)((?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}+)(?![\w-])")
_MAILBOX_BACKWARDS = re.compile(r"(?:(?![nrt]\\)(?:[A-Za-z0-9À-ɏ_.+-]|(?<=\w)'(?=\w))){1,64}")
_NO_ADDRESS = re.compile(r"git@.*|redacted-[0-9a-f]{12}@.*|.*\.(?:png|jpe?g|svg|gif|webp|service|js|css)")

_CARD = re.compile(
    r"(?:(?<![\w.-])|(?<=\\[nrt]))"
    r"(?:\d{14,19}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\w|[.-]\d)",
    re.ASCII,
)
# Visa; Mastercard; American Express; Diners Club; Discover, UnionPay and JCB.
_ISSUED = re.compile(
    r"4\d{15}(?:\d{3})?|(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720|220[0-4])\d{12}"
    r"|3[47]\d{13}|3[068]\d{12}|(?:6[0245]|35)\d{14}(?:\d{3})?"
)
_CARD_WORD = re.compile(
    r"card|visa|amex|diners|credit|debit|(?<![a-z])(?:cc|pan)(?![a-z])|payment.?method|\bpa(?:y|id)\b",
    re.IGNORECASE,
)
# One number in ten passes the Luhn check, so the words just before it are checked too.
_OTHER_NUMBER = re.compile(
    r"(?:(?:(?<![A-Za-z])(?i:id|order|invoice|ticket|tracking|shipment|booking|reservation|transaction|ref(?:erence)?"
    r"|serial|sku|barcode|imei|timestamp|ts|time|seed|nonce|hash|size|bytes)|(?<=[a-z])(?:I[dD]|_at|At))s?"
    r"""(?i:[ _-]?(?:number|num|no|code))?(?: is)?[\s\\"'.:=#\[]{1,8}|\w/|\b[A-Z]{2}\d\d )\Z"""
)


class SecretMatch(NamedTuple):
    """A stretch of text to redact."""

    start: int
    end: int
    kind: Literal["secret", "email", "card"] = "secret"
    value: str | None = None
    """The normalised value that keys the placeholder, where one secret can be written in several ways."""


Finder = Callable[[str], Iterator[SecretMatch]]


def is_stand_in(value: str) -> bool:
    """Whether a value only stands for a secret: a variable, a mask, an example, or our own placeholder."""
    return "[redacted-" in value or bool(_STAND_IN.fullmatch(value))


def looks_random(value: str, shortest: int) -> bool:
    mixed = _DIGIT.search(value) and _LETTER.search(value)
    return len(value) >= shortest and bool(mixed or len(_HUMP.findall(value[:100])) >= 5)


def api_keys(text: str) -> Iterator[SecretMatch]:
    end = 0
    for opening in _OPENING.finditer(text):
        if opening.start() < end or not (match := _KEY.match(text, opening.start())):
            continue
        end = match.end()
        rest = match[match.lastindex or 0]
        if not _WORDS.fullmatch(rest) and not is_stand_in(rest):
            yield SecretMatch(*match.span())


def web_tokens(text: str) -> Iterator[SecretMatch]:
    return (SecretMatch(*match.span()) for match in _JWT.finditer(text) if match[1])


def bearer_tokens(text: str) -> Iterator[SecretMatch]:
    """Find bearer tokens. Outside a header one must look random, since "bearer" is also a plain word."""
    for pattern in (_BEARER, _AUTHORIZATION):
        for match in pattern.finditer(text):
            token = match[1].rstrip(".:")
            if not is_stand_in(token) and (looks_random(token, 8) or pattern is _AUTHORIZATION):
                yield SecretMatch(match.start(1), match.start(1) + len(token))


def private_keys(text: str) -> Iterator[SecretMatch]:
    """Find PEM private keys. Code that only names the first and last lines holds none."""
    yield from (
        SecretMatch(*match.span()) for match in _PRIVATE_KEY.finditer(text) if _BASE64.search(match[0])
    )
    yield from (
        SecretMatch(match.start("key"), match.end()) for match in _KEY_END.finditer(text) if match["end"]
    )


def _secrets_at(pattern: re.Pattern[str], text: str) -> Iterator[SecretMatch]:
    for match in pattern.finditer(text):
        if not is_stand_in(match[group := match.lastindex or 0]):
            yield SecretMatch(*match.span(group))


def _kubernetes_secrets(text: str) -> Iterator[SecretMatch]:
    """Every value in a Secret's YAML, whatever its name."""
    ends = [*(match.start() for match in _DOCUMENT_END.finditer(text)), len(text)]
    for start, end in zip([0, *ends], ends, strict=False):
        for data in _DATA.finditer(text, start, end) if _KIND.search(text, start, end) else ():
            at = data.end()
            while (entry := _ENTRY.match(text, at, end)) and len(entry[1]) > len(data[1]):
                at, group = entry.end(), entry.lastindex or 0
                if len(entry[group]) > 2 and not is_stand_in(entry[group]):
                    yield SecretMatch(*entry.span(group))


def _literals_of_secrets(text: str) -> Iterator[SecretMatch]:
    """Every value that `kubectl create secret` is given, whatever its name."""
    for command in _CREATES_SECRET.finditer(text):
        found = (
            match
            for match in _LITERAL.finditer(text, *command.span())
            if not is_stand_in(match[match.lastindex or 0])
        )
        yield from (SecretMatch(*match.span(match.lastindex or 0)) for match in found)


FINDERS: dict[Finder, str] = {
    **{partial(_secrets_at, re.compile(pattern)): cue for cue, pattern in _PLACES.items()},
    _kubernetes_secrets: "kind: Secret",
    _literals_of_secrets: "--from-literal",
}


def email_addresses(text: str) -> Iterator[SecretMatch]:
    """Find the mailbox of each address. The domain stays, and tells a colleague from an outsider."""
    for domain in _DOMAIN.finditer(text):
        sign = domain.start()
        if found := _MAILBOX_BACKWARDS.match(text[max(0, sign - 66) : sign][::-1]):
            mailbox = found[0][::-1].lstrip(".+-")
            start, address = sign - len(mailbox), f"{mailbox}@{domain[1]}".lower()
            if mailbox and not _NO_ADDRESS.fullmatch(address) and not text.endswith("://", 0, start):
                yield SecretMatch(start, sign, "email", address)


def card_numbers(text: str) -> Iterator[SecretMatch]:
    for match in _CARD.finditer(text):
        digits = match[0].replace(" ", "").replace("-", "")
        if is_card(digits, text[max(0, match.start() - 40) : match.start()], grouped=bool(match[1])):
            yield SecretMatch(*match.span(), "card", digits)


def is_card(digits: str, before: str, *, grouped: bool = False) -> bool:
    """Whether digits are a card number. `before` is the text that leads up to them, or their field's name."""
    if not (digits.isascii() and _ISSUED.fullmatch(digits) and _passes_luhn(digits)):
        return False
    other = _OTHER_NUMBER.search(before)
    if _CARD_WORD.search(before, max(0, other.start() - 16) if other else 0):
        return True
    # Few cards have 14 or 19 digits, and many ids do.
    return not other and (grouped or len(digits) in (15, 16))


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(number, 10)) for number in weighted) % 10 == 0
