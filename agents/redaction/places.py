"""Secrets known by where they stand in a command, a statement, an address or a tool's own file."""

import re
from collections.abc import Iterator
from functools import partial

from agents.redaction.found import GUTTER, START, Finder, Found, is_stand_in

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

# By the cue without which it is not tried: a pattern whose last group to match is the secret.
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


def _secrets_at(pattern: re.Pattern[str], text: str) -> Iterator[Found]:
    for match in pattern.finditer(text):
        if not is_stand_in(match[group := match.lastindex or 0]):
            yield Found(*match.span(group))


def _kubernetes_secrets(text: str) -> Iterator[Found]:
    """Every value in a Secret's YAML, whatever its name."""
    ends = [*(match.start() for match in _DOCUMENT_END.finditer(text)), len(text)]
    for start, end in zip([0, *ends], ends, strict=False):
        for data in _DATA.finditer(text, start, end) if _KIND.search(text, start, end) else ():
            at = data.end()
            while (entry := _ENTRY.match(text, at, end)) and len(entry[1]) > len(data[1]):
                at, group = entry.end(), entry.lastindex or 0
                if len(entry[group]) > 2 and not is_stand_in(entry[group]):
                    yield Found(*entry.span(group))


def _literals_of_secrets(text: str) -> Iterator[Found]:
    """Every value that `kubectl create secret` is given, whatever its name."""
    for command in _CREATES_SECRET.finditer(text):
        found = (
            match
            for match in _LITERAL.finditer(text, *command.span())
            if not is_stand_in(match[match.lastindex or 0])
        )
        yield from (Found(*match.span(match.lastindex or 0)) for match in found)


FINDERS: dict[Finder, str] = {
    **{partial(_secrets_at, re.compile(pattern)): cue for cue, pattern in _PLACES.items()},
    _kubernetes_secrets: "kind: Secret",
    _literals_of_secrets: "--from-literal",
}
