"""What gives itself away by its form. Every pattern takes time in proportion to the text."""

import re
from collections.abc import Iterator

from agents.redaction.found import GUTTER, START, Found, is_stand_in, looks_random

_RUN = r"[A-Za-z0-9_-]"
# By issuer: what a key opens with, and the rest of it. Like all patterns of form, they take linear time.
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
    # One that was cut short has no last line.
    rf"-----BEGIN {_EDGE}(?:(?:[^-]|-(?!----[A-Z])){{0,20000}}+-----END {_EDGE}|{_NEXT_LINE}++)"
)
# One whose first line is not shown.
_KEY_END = re.compile(
    rf"(?m)^{GUTTER}(?P<key>[A-Za-z0-9+/]{{60,76}}+(?:\r?\n{GUTTER}[A-Za-z0-9+/=]++(?=\r?\n))*+)"
    rf"(?P<end>\r?\n{GUTTER}END {_EDGE})?"
)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{16}")


def api_keys(text: str) -> Iterator[Found]:
    end = 0
    for opening in _OPENING.finditer(text):
        if opening.start() < end or not (match := _KEY.match(text, opening.start())):
            continue
        end = match.end()
        rest = match[match.lastindex or 0]
        if not _WORDS.fullmatch(rest) and not is_stand_in(rest):
            yield Found(*match.span())


def web_tokens(text: str) -> Iterator[Found]:
    return (Found(*match.span()) for match in _JWT.finditer(text) if match[1])


def bearer_tokens(text: str) -> Iterator[Found]:
    """Find bearer tokens. Outside a header one must look random, since "bearer" is also a plain word."""
    for pattern in (_BEARER, _AUTHORIZATION):
        for match in pattern.finditer(text):
            token = match[1].rstrip(".:")
            if not is_stand_in(token) and (looks_random(token, 8) or pattern is _AUTHORIZATION):
                yield Found(match.start(1), match.start(1) + len(token))


def private_keys(text: str) -> Iterator[Found]:
    """Find PEM private keys. Code that only names the first and last lines holds none."""
    yield from (Found(*match.span()) for match in _PRIVATE_KEY.finditer(text) if _BASE64.search(match[0]))
    yield from (Found(match.start("key"), match.end()) for match in _KEY_END.finditer(text) if match["end"])
