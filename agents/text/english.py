"""Just enough English to turn `delete_event` into "Deleted 4 events" and "Deleting events"."""

import re


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


PREPOSITIONS = words("""
    about across after against as at before between by during for from in into of on onto over per
    regarding since through to under until via with within without
""")

_PASTS = dict(
    pair.split(":")
    for pair in words("""
        begin:began bind:bound break:broke
        bring:brought broadcast:broadcast build:built buy:bought catch:caught
        choose:chose cut:cut do:did draw:drew find:found forget:forgot freeze:froze get:got give:gave
        hide:hid hold:held keep:kept lead:led leave:left make:made meet:met pay:paid put:put read:read
        rebuild:rebuilt rerun:reran resend:resent reset:reset rewrite:rewrote run:ran sell:sold send:sent
        set:set shut:shut speak:spoke spend:spent split:split take:took teach:taught tell:told
        think:thought undo:undid withdraw:withdrew write:wrote
    """)
)
_PARTICIPLES = dict(
    pair.split(":")
    for pair in words("""
        chosen:choose done:do drawn:draw frozen:freeze given:give hidden:hide rewritten:rewrite run:run
        taken:take withdrawn:withdraw written:write
    """)
)
_PLAIN_FORMS = {past: verb for verb, past in _PASTS.items()} | _PARTICIPLES
_NOT_PASTS = words("bed embed feed hundred indeed need proceed red seed speed shed exceed succeed unused")
_DOUBLED = words("begin cancel commit forget label rerun reset submit transfer unpin")
_SHORT_AND_STRESSED = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
_UNCOUNTED = words("""
    access advice analytics audio baggage billing cash code content copy coverage credit data documentation
    equipment evidence feedback health help info information infrastructure insurance inventory knowledge
    logic luggage mail maintenance media metadata mfa money news people personnel pricing progress research
    revenue software spam spend staff stock support text traffic training weather work
""")
# Nouns that take "the", as places in which to look things up.
_PLACES = words(
    "archive base calendar catalog catalogue center centre database inbox internet library web wiki"
)
# With no vowel it is no word: "crm", "db". A last "s" may be a plural: "prs".
_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{1,3}[b-df-hj-np-rtv-xz]")
_PHRASES = {"rollback": "roll back", "lookup": "look up"}


def past(verb: str) -> str:
    head, space, rest = _PHRASES.get(verb, verb).partition(" ")
    if head in _PASTS:
        return _PASTS[head] + space + rest
    stem = head[:-1] + "i" if re.search("[^aeiou]y$", head) else _before_ending(head)
    return f"{stem}ed{space}{rest}"


def gerund(verb: str) -> str:
    head, space, rest = _PHRASES.get(verb, verb).partition(" ")
    return f"{_before_ending(head)}ing{space}{rest}"


def _before_ending(verb: str) -> str:
    if verb in _DOUBLED or _SHORT_AND_STRESSED.fullmatch(verb):
        return verb + verb[-1]
    return verb.removesuffix("e")


def gerund_of_past(word: str) -> str | None:
    """The gerund of a past form, "sending" for "sent"; None for any other word."""
    if word in _PLAIN_FORMS:
        return gerund(_PLAIN_FORMS[word])
    if len(word) < 4 or not word.endswith("ed") or word in _NOT_PASTS or not word.isascii():
        return None
    if word.endswith("ied"):
        return word[:-3] + "ying"
    if word in ("canceled", "labeled"):
        return gerund(word[:-2])
    return word[:-1] + "ing" if word.endswith("eed") else word[:-2] + "ing"


def is_countable(phrase: str) -> bool:
    last = phrase.rpartition(" ")[2]
    return last.isalpha() and last.isascii() and last not in _UNCOUNTED


def is_plural(phrase: str) -> bool:
    return phrase.endswith("s") and not phrase.endswith(("ss", "us", "is"))


def plural(phrase: str) -> str:
    if is_plural(phrase) or not is_countable(phrase):
        return phrase
    if re.search("[^aeiou]y$", phrase):
        return phrase[:-1] + "ies"
    if phrase.endswith("is"):
        return phrase[:-2] + "es"
    return phrase + ("es" if phrase.endswith(("s", "x", "ch", "sh")) else "s")


def one(phrase: str) -> str:
    """Add the indefinite article where one fits: "an email", "a user", but "feedback" and "flights"."""
    if is_plural(phrase) or not is_countable(phrase):
        return phrase
    return f"an {phrase}" if re.match("[aeio]|u[^sn]|un[^i]|hour", phrase) else f"a {phrase}"


def as_a_place(phrase: str) -> str:
    """Add "the" where a place takes it: "the calendar" and "the CRM", but "billing"."""
    if _INITIALS.fullmatch(phrase):
        return f"the {phrase.upper()}"
    return f"the {phrase}" if phrase.rpartition(" ")[2] in _PLACES else phrase


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def listed(items: list[str], most: int = 3) -> str:
    """Join items as "a, b and c", or "a, b, c and 2 more"."""
    shown = items if len(items) <= most else [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)
