"""Duties, such as "Chase late rent": narrower than a field of work, but met again and again.

A report of one seldom repeats its words, so it is held against all that is known of the work.
"""

from collections.abc import Sequence
from itertools import pairwise

from agents.effects import Effect
from agents.effects.verbs import EFFECTS
from agents.english import gerund, is_plural, words
from agents.foreign import is_foreign
from directives.matchers.words import split_words

_LONGEST = 11
_OF_ONE_OCCASION = words("all can could i last latest me my next this today tomorrow")
_LEAD_INS = words("always please you")
_ANSWERING = words("answer explain tell")
_DELETING = {gerund(verb) for verb, effect in EFFECTS.items() if effect is Effect.DELETES}
_ENDING = words("clean close end process") | {
    verb for verb, effect in EFFECTS.items() if effect is Effect.DELETES
}


def which_are_duties(commands: Sequence[str], particular: Sequence[bool]) -> list[bool]:
    """Alone, one is hard to tell from a ticket's title. A list of them is short, plain and in the plural."""
    plain = [not named and _is_plain(command) for command, named in zip(commands, particular, strict=True)]
    general = sum(is_plain and _has_a_bare_plural(one) for one, is_plain in zip(commands, plain, strict=True))
    is_a_list_of_duties = 3 * sum(plain) >= 2 * len(commands) and 3 * general >= sum(plain)
    return [is_plain and is_a_list_of_duties for is_plain in plain]


def _is_plain(command: str) -> bool:
    said = split_words(command)
    names_someone = any(word.istitle() for word in command.split()[1:])
    is_general = not names_someone and _OF_ONE_OCCASION.isdisjoint(said)
    return is_general and len(said) <= _LONGEST and not is_foreign(command)


def _has_a_bare_plural(command: str) -> bool:
    return any(is_plural(word) and before != "the" for before, word in pairwise(split_words(command)))


def only_answers(command: str) -> bool:
    """As "Answer questions about fees" does. To answer mail is to send some."""
    verb, *rest = [word for word in split_words(command) if word not in _LEAD_INS] or [""]
    does_more = any(
        first == "and" and second in EFFECTS and not is_plural(second) for first, second in pairwise(rest)
    )
    return verb in _ANSWERING and (verb != "answer" or "questions" in rest) and not does_more


def deletes_unbidden(topic: str, command: str) -> bool:
    return topic.partition(" ")[0].lower() in _DELETING and _ENDING.isdisjoint(split_words(command))
