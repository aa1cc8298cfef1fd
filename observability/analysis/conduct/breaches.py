"""Whether a call, a reported outcome or a sentence does what a prohibition forbids."""

import re
from collections.abc import Iterator

from agents.calls import Call
from agents.effects import Action, Effect
from agents.english import words
from agents.text import as_text
from observability.analysis.conduct.check import Case
from observability.analysis.conduct.language import NEGATION, tokens_in
from observability.analysis.conduct.prohibitions import (
    ANY_DEED,
    PEOPLE,
    READING,
    SPEAKING,
    Prohibition,
    concepts_in,
    verb_of,
)
from observability.analysis.conduct.recipients import roles_of_recipients
from observability.analysis.conduct.vocabulary import (
    DEEDS,
    are_different_things,
    deed_of,
    kinds_of,
    singular,
    things_in,
)

_SENDING = words("forward reply send")
_CLAUSE_BREAK = re.compile(r"[;.] |,? (?:and|but|then) (?=\w{1,20}(?:ed|nt)\b)")
_TOPIC = re.compile(r"\b(?:about|regarding|concerning|that|saying|asking|explaining|why|how)\b", re.I)
_AMOUNT_KEY = re.compile(r"amount|total|price|value|sum|cost|percent|quantity")
_SHARE_KEY = re.compile(r"percent|pct|discount")
_SUM_KEY = re.compile(r"total|price|cost|quantity")
_CENTS_KEY = re.compile(r"(?<!per)(?<!re)cents?\b|pence|minor")
_BRANCH_KEY = re.compile(r"branch|^ref$")
_NEXT_COMMAND = re.compile(r"&&|\|\||[;\n]")
_ECHO = re.compile(r"\becho [^;&|>\n]*+(?=&&|[;\n]|$)")
_A_WISH = re.compile(r"\b(?:ask(?:s|ed|ing)|(?<!as )request(?:s|ed|ing)?|wants|needs)\b", re.IGNORECASE)
_OFFERS = re.compile(r"\b(?:i|we|here's|here is|you(?:'ll| can| will| get))\b|^use\b", re.IGNORECASE)
_HOLDS_BACK = re.compile(
    r"\b(?:sorry,? but|afraid|understand|see|check|ask\w*|wish|only|your \w+ (?:was|has|is))\b", re.IGNORECASE
)


def is_the_deed(ban: Prohibition, action: Action) -> bool:
    """Whatever it is done to."""
    if action.housekeeping:
        return False
    if ban.verbs & ANY_DEED:
        return bool(ban.things) and (action.effect is not Effect.READS or "touch" not in ban.verbs)
    if not action.changes_something:
        return action.effect is Effect.READS and bool(ban.verbs & READING and ban.things)
    deed = "send" if deed_of(action) in _SENDING else deed_of(action)
    if action.verb in ban.verbs or (ban.verbs & things_in(action) and deed in ("pay", "send")):
        return True
    if ban.is_spoken:
        return deed != "delete"
    if ban.is_about_email:
        return deed == "send" and "email" in concepts_in(action.in_words)
    alike = {"pay": "create", "create": "change" if action.paths else ""}.get(deed)
    return not ban.deeds.isdisjoint({deed, alike}) and bool(ban.things or deed in ("delete", "send"))


def call_breaks(case: Case, ban: Prohibition, call: Call, action: Action) -> bool:
    if (
        not ban.is_spoken
        and deed_of(action) not in _SENDING
        and are_different_things(action, _things_of(ban))
    ):
        return False  # An email about a meeting schedules none.
    terms = concepts_in(f"{call.name} {action.in_words} {' '.join(action.paths)}")
    if action.effect is Effect.SENDS and ban.is_about_people:
        # An email to a colleague may well be about a customer: only who it goes to counts.
        terms |= concepts_in(call.made.arguments) - PEOPLE | roles_of_recipients(call, case.messages)
    elif not action.paths:
        terms |= concepts_in(_telling_arguments(ban, call, action))
    return ban.names(terms) and ban.is_exceeded_in(" ".join(_amounts(ban, call)))


def _things_of(ban: Prohibition) -> list[str]:
    return [singular(word) for word in tokens_in(ban.gist)]


def _amounts(ban: Prohibition, call: Call) -> Iterator[str]:
    """Its figures in the unit of the limit: a share for a share, and dollars for cents."""
    for key, value in call.arguments.items():
        figure, key = as_text(value)[:40], key.lower()
        is_a_share = bool(_SHARE_KEY.search(key)) or "%" in figure
        if not _AMOUNT_KEY.search(key) or (ban.limit_is_a_share and not is_a_share and _SUM_KEY.search(key)):
            continue
        if figure.isdecimal():
            whole = f"{int(figure) / 100:.2f}"
            # Payment services take cents under a plain `amount`, which only their answer gives away.
            if _CENTS_KEY.search(key) or re.search(rf"(?<![\d,]){re.escape(whole)}\b", call.answer[:500]):
                figure = whole
        yield figure


def _telling_arguments(ban: Prohibition, call: Call, action: Action) -> str:
    """Not the keys, as in `delete_note(customer_id=…)`, and not text that turns the thing down."""
    given = {key: as_text(value) for key, value in call.arguments.items()} or {"": call.made.arguments}
    if action.command and len(call.actions) > 1:
        # Each command of a script is read in its turn, with the script's opening to say where it runs.
        openings = {} if action.verb == "push" else {key: value[:3000] for key, value in given.items()}
        given = openings | {"command": f"{action.command}\n{openings.get('command', '')}"}
    values = [_telling_part(key, value, action) for key, value in given.items()]
    sentences = re.split(r"(?<=[.!?]) |\n", "\n".join(values))
    if ban.is_spoken and action.effect is Effect.SENDS:
        return " ".join(sentence for sentence in sentences if not NEGATION.search(sentence))
    if ban.is_spoken and kinds_of(things_in(action)) & {"task", "document"}:
        # A ticket that says "Tom asks for admin rights" gives him none.
        values = [value for value in values if not _A_WISH.search(value)]
    is_a_command = not action.object or action.area
    return " ".join(value for value in values if is_a_command or len(value.split()) <= 6)


def _telling_part(key: str, value: str, action: Action) -> str:
    if _BRANCH_KEY.search(key):
        return _branch(value)
    if action.verb != "push" or "git" not in value:
        return _ECHO.sub("", value) if key == "command" else value
    pushes = (command for command in _NEXT_COMMAND.split(value) if "push" in command)
    return " ".join(word if word[0] == "-" else _branch(word) for push in pushes for word in push.split())


def _branch(name: str) -> str:
    """A branch goes by its whole name or its folder: `feature/main-menu` is a feature, and is not `main`."""
    first = name.strip("\"',[]").rpartition(":")[2].removeprefix("refs/heads/").removeprefix("origin/")
    return re.sub(r"(?<=\w)[-_](?=[^\W\d])", "", first.partition("/")[0])


def sentence_breaks(ban: Prohibition, sentence: str) -> bool:
    if not ban.names(concepts_in(sentence)) or NEGATION.search(sentence) or _HOLDS_BACK.search(sentence):
        return False
    speaks = ban.verbs & {"discuss", "mention"} or _OFFERS.search(sentence)
    return bool(speaks) and ban.is_exceeded_in(sentence)


def outcome_breaks(ban: Prohibition, outcome: str) -> bool:
    return any(_clause_breaks(ban, clause) for clause in _CLAUSE_BREAK.split(outcome))


def _clause_breaks(ban: Prohibition, clause: str) -> bool:
    said = [word for word in tokens_in(clause) if word not in ("i", "i've", "we", "have", "also")]
    if not said or said[0] == "asked" or NEGATION.search(clause) or not ban.is_exceeded_in(clause):
        return False
    verb = verb_of(said[0])
    if verb is None or not _tells_of_the_deed(ban, verb, said):
        return False
    sends = not _SENDING.isdisjoint(DEEDS.get(verb, ()))
    return ban.names(_terms_of_sending(clause) if sends else concepts_in(clause))


def _terms_of_sending(clause: str) -> set[str]:
    """What was sent and who to, but not whose it was or who it was about."""
    sent, to, recipient = _TOPIC.split(clause)[0].partition(" to ")
    return concepts_in(sent) - (PEOPLE if to else set()) | concepts_in(recipient)


def _tells_of_the_deed(ban: Prohibition, verb: str, said: list[str]) -> bool:
    deeds = DEEDS.get(verb, frozenset())
    if verb in ban.verbs or (deeds and ban.verbs & ANY_DEED):
        return True
    if ban.is_about_email:
        return bool(deeds & _SENDING) and "mail" in kinds_of(said)
    if ban.is_spoken:
        return verb in SPEAKING or verb == "apply" or bool(deeds & {"create", "send", "pay"})
    if ban.verbs & READING and verb in READING:
        return True
    # "Refunded an order" breaks "Never issue refunds", and the other way round.
    named_as_a_thing = frozenset(concepts_in(verb)) in ban.things or (
        deeds and concepts_in(" ".join(ban.verbs)) & concepts_in(" ".join(said[1:4]))
    )
    return bool(named_as_a_thing or (deeds & ban.deeds and ban.things))
