"""Titles for kinds of work, such as "Refunding orders". They are for reading, and decide nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from agents.effects import Action
from agents.effects.verbs import ALSO_NOUNS, EFFECTS
from agents.english import PREPOSITIONS, capitalised, gerund, gerund_of_past
from agents.language.prose import sentences_in
from agents.language.terms import terms_of
from agents.text import shorten
from agents.work.wording import verb_and_things

MAX_TITLE_LENGTH = 90

# After one of these comes the verb of a request.
_LEAD_IN = re.compile(
    r"\b(?:(?:like|want|need|trying|looking|hoping|wish) (?:you )?to|(?:can|could|would) (?:you|we)"
    r"|let's|please|help me(?: to)?) (?:(?:please|also|just|help me(?: to)?) )*+"
    r"(?!help\b|be\b|have\b|know\b)(?=[a-z]+ )",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"(?:(?:I|We)(?:'ve| have)? |Successfully )+")
_LIKE = "Requests like "
_PLAIN_VERBS = {gerund(verb): verb for verb in (*EFFECTS, "answer")}
# A word must be in more than this share of a kind's outcomes to be worth a place in its title.
_COMMON_ENOUGH = 0.45


def title_of_change(action: Action) -> str:
    """A title for a kind of work, such as "Refunding orders". Titles are for reading."""
    if not action.verb:
        return capitalised(action.in_words)
    verb, things = verb_and_things(action)
    return shorten(capitalised(f"{gerund(verb)} {things}".strip() + action.place), MAX_TITLE_LENGTH)


def title_of_request(request: str) -> str:
    """A request's title: "Could you move my booking?" gives "Moving my booking". A question stays."""
    sentence = "".join(sentences_in(request)[:1]).rstrip(";:")
    sentence = re.sub(r",? please\W*$", "", sentence)
    lead_in = _LEAD_IN.search(sentence)
    if lead_in and sentence[lead_in.end() :].partition(" ")[0] in PREPOSITIONS:
        lead_in = None
    verb, _, rest = sentence[lead_in.end() if lead_in else 0 :].partition(" ")
    if verb.lower() in (EFFECTS.keys() if lead_in else EFFECTS.keys() - ALSO_NOUNS) and rest:
        return _tidy(f"{gerund(verb.lower())} {rest.rstrip('?')}")
    return _tidy(f"{verb} {rest.rstrip('?') if lead_in else rest}")


def title_of_deed(request: str, tool: str) -> str:
    """The title for a tool with no known verb: the request, if that names an action, or else the tool."""
    title = title_of_request(request)
    return title if _names_a_deed(title) else tool


def title_of_task(request: str) -> str:
    """A task's title: the action that it asks for or, where it names none, the request as an example."""
    title = title_of_request(request)
    return title if _names_a_deed(title) or not title else f"{_LIKE}‘{shorten(title, MAX_TITLE_LENGTH - 20)}’"


def title_of_report(report: str) -> str:
    """A report's title: "Wrote a blog post" gives "Writing a blog post"."""
    sentence = "".join(sentences_in(report)[:1]) or report
    speaker = _SPEAKER.match(sentence)
    verb, _, rest = sentence[speaker.end() if speaker else 0 :].partition(" ")
    doing = gerund_of_past(verb.lower())
    return _tidy(f"{doing} {rest}" if doing else sentence)


def _tidy(title: str) -> str:
    return capitalised(shorten(title.strip(" .!;:"), MAX_TITLE_LENGTH))


def shared_title(titles: Sequence[str]) -> str:
    """Of several outcomes' titles and their openings, the one with most words in common and fewest others."""
    if len(set(titles)) == 1:
        return titles[0]
    uses = Counter(stem for title in titles for stem in terms_of(title))

    def worth(title: str) -> float:
        shares = ((uses[stem] - 1) / (len(titles) - 1) for stem in terms_of(title.removeprefix(_LIKE)))
        return sum(share - _COMMON_ENOUGH for share in shares) + _names_a_deed(title)

    return max((opening for title in titles for opening in openings_of(title)), key=worth)


def _names_a_deed(title: str) -> bool:
    return title.partition(" ")[0].endswith("ing")


def openings_of(title: str) -> Iterator[str]:
    """A title and, if it names an action, each prefix that ends before a preposition, comma or number."""
    yield title
    words = title.split() if _names_a_deed(title) else []
    for end in range(2, len(words)):
        breaks = words[end] in PREPOSITIONS or words[end - 1][-1] in ",:" or re.search(r"\d", words[end])
        if breaks and terms_of(words[end - 1]) and len(terms_of(opening := " ".join(words[:end]))) > 1:
            yield opening.rstrip(",:")


def as_command(title: str) -> str:
    """A first wording for a directive: "Emailing coupons" gives "Email coupons"."""
    if title.startswith(_LIKE):
        return f"Answer r{title[1:]}"
    verb, space, rest = title.partition(" ")
    plain = _PLAIN_VERBS.get(verb.lower())
    return capitalised(plain) + space + rest if plain else title
