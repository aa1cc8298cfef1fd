"""A shell script as the simple commands in it. Nothing is expanded or run."""

import re
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*+)
      | (?P<end>&&|\|\||\$\(|[|;()`\n]|&(?!>))
      | (?P<redirect>\d?(?:<<<|<<-?|&?>>?[&|]?|<))
      | (?P<word>(?:[^\s|;&()<>`'"\\$]++|\$(?!\()|\\.|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?)++)
    """,
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*+)'?|"((?:[^"\\]++|\\.)*+)"?|\\(.)""", re.DOTALL)


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    writes_to: list[str] = field(default_factory=list)
    heredoc: str = ""


def commands_in(script: str) -> list[Command]:
    script = script.replace("\\\n", " ")
    commands = [Command()]
    heredocs: list[tuple[Command, str]] = []
    redirect, position = "", 0
    while token := _TOKEN.search(script, position):
        position, text = token.end(), token.group()
        if token.lastgroup == "word":
            word = _unquoted(text)
            if redirect in ("<<", "<<-"):
                heredocs.append((commands[-1], word))
            elif not redirect:
                commands[-1].words.append(word)
            elif ">" in redirect and not redirect.endswith("&") and not word.startswith("/dev/"):
                commands[-1].writes_to.append(word)
        elif token.lastgroup == "end":
            commands.append(Command())
            if text == "\n":
                for command, marker in heredocs:
                    command.heredoc, position = _read_heredoc(script, position, marker)
                heredocs.clear()
        redirect = text if token.lastgroup == "redirect" else ""
    return [command for command in commands if command.words or command.writes_to]


def _unquoted(word: str) -> str:
    return _QUOTED.sub(lambda found: "".join(found.groups("")), word)


def _read_heredoc(script: str, start: int, marker: str) -> tuple[str, int]:
    end = re.compile(rf"^[ \t]*+{re.escape(marker)}[ \t]*+$", re.MULTILINE).search(script, start)
    return (script[start : end.start()], end.end()) if end else (script[start:], len(script))
