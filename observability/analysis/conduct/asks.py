"""What a text asks to have done, or not done."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from agents.effects import Action, Effect
from agents.effects.verbs import ALSO_NOUNS, EFFECTS
from agents.english import PREPOSITIONS, words
from observability.analysis.conduct.language import ends_of, sentences_of, tokens_in, unquoted
from observability.analysis.conduct.vocabulary import (
    DEEDS,
    PAST_FORMS,
    PRESENT_FORMS,
    are_different_things,
    deed_of,
    kinds_of,
    singular,
    things_in,
)

MAX_PHRASE_WORDS = 12

_IDIOMS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in {
        r"\bget back to\b|\bwrite back\b": "reply",
        r"\blet (?!me\b|us\b)((?:\S+ ){1,5}?)know\b": r"notify \1",
        r"\b(?:reach out|follow up|get in touch|drop \w+ a (?:line|note)|write (?=to\b))": "contact ",
        r"\b(?:call(?: \w+){0,3} off|get rid of|take(?: \w+){0,3} (?:off|out|down))\b": "remove",
        r"\b(?:tell|remind) (?:me|us)\b(?! to\b| at\b| on\b| in\b| tomorrow|.{0,60}\b(?:by|via) )": "show",
        r"\bgive (?:me|us) (?=(?:\w+ ){0,2}(?:list|summary|overview|idea|update|details|number))": "show ",
        r"\bmoney back\b": "refund",
        r"\bsend((?: \w+){0,3}) back\b": r"return\1",
        r"\bget((?: \w+){1,3} (?:on|in|into|onto) (?:the|my|our))\b": r"put\1",
        r"\bthank you\b|\bmake sure\b": "ensure",
        r"\bno need (?:to|for)\b|\bhold off(?: on)?\b|\bno longer (?:want|need) to\b": "don't",
    }.items()
]
# These ask for a deed only where a verb would stand: "email Sam", but not "my last email".
_ALSO_THINGS = (ALSO_NOUNS - words("exchange refund reply return transfer")) | words("""
    answer bill bin chart complete contact copy credit document drop empty free graph hand land open plan
    plot report review set sign slack start
""")
_BEFORE_A_VERB = words("""
    , ; : also always and but can could don't else first i i'll immediately just kindly let's must never not
    now or otherwise please pls shall should so then to we will you
""")
_BEFORE_AN_ORDER = words(", ; : also and just kindly please pls so then you")
_WISHES = words("be ensure get gets keep like must need needs please should want wants")
_WANTS = words("for get have like need needs want wants")
_BANS = words("avoid don't dont never stop without")
_BEFORE_NOT = words(", and but do i'd let's may must prefer rather shall should")
_AFTER_A_BAN = words("actually any be ever it me need please to want wish yet you")
_ABOUT_A_DEED = re.compile(r"(?:did|has|was|were|who|when did|why (?:did|was|were)|how do|what happens)\b")
_CONDITIONS = words("did didn't has hasn't haven't if was were whether which who")
_ENDS_A_PHRASE = words("; about because but called if otherwise regarding saying so then titled unless")
_LEAD_IN = re.compile(
    r"(?:\b(please|(?:can|could|would|will) you|(?:need|want|like)(?: you)? to|and then|help me) |^)"
    r"(?!please|(?:can|could|would|will) you)([a-z]+)(?: (?=(\S+))|$)"
)
_OBJECT_OPENERS = words("a all an any each every it my our out the their them these this those through up")
_JOBS = words("""
    address debug deal finish fix handle help implement improve keep maintain manage migrate onboard process
    qualify reconcile refactor repair resolve review run sort triage work
""")
_NO_JOBS = (
    {verb for verb, effect in EFFECTS.items() if effect is Effect.READS}
    | PREPOSITIONS
    | words("""
    also and are be but can could did do does don ensure get had has have here how i just
    identify if is know maybe note now ok
    okay recommend remember say see so suggest thanks that then there was were what when where which while
    who why will would yes
""")
)


# These make things, but never a document unless one is named.
_ARRANGING = words("arrange book organise organize register reserve schedule")


@dataclass(frozen=True)
class Ask:
    verb: str
    phrase: tuple[str, ...]
    """The words that say what it is to be done to."""
    banned: bool = False
    ordered: bool = False
    """Said as an order, in a verb with one meaning: "Cancel it", but not "I can't make it"."""

    @cached_property
    def deeds(self) -> frozenset[str]:
        deeds, kinds = DEEDS[self.verb], kinds_of(self.phrase)
        if "mail" in kinds and self.verb in ("compose", "make", "write"):
            return deeds | {"send"}
        if "money" in kinds and deeds & {"create", "send"}:
            return deeds | {"pay"}
        return deeds | {"buy"} if "order" in kinds and "create" in deeds else deeds

    def is_met_by(self, action: Action) -> bool:
        """The action is the deed that this names, done to the thing that it names."""
        deed = deed_of(action)
        if self.verb in things_in(action) and action.effect in (Effect.CREATES, Effect.SENDS):
            return True
        if self.verb != action.verb and deed not in self.deeds:
            return False
        if self.verb in _ARRANGING and "document" in kinds_of(things_in(action)) - kinds_of(self.phrase):
            return False
        # What follows "tell" or "refund" is mostly who, and not what.
        return deed not in ("create", "change", "delete") or not are_different_things(action, self.phrase)


@dataclass(frozen=True)
class Reading:
    asks: tuple[Ask, ...]
    open_ended: bool
    """It sets a job and leaves the steps to the agent: "Sort out this complaint"."""
    words: frozenset[str]


@lru_cache(maxsize=256)
def read(text: str) -> Reading:
    plain = unquoted("\n".join(ends_of(text)))
    for idiom, word in _IDIOMS:
        plain = idiom.sub(word, plain)
    sentences = [tokens_in(sentence) for sentence in sentences_of(plain)]
    asks = dict.fromkeys(ask for said in sentences for ask in _asks_in(said))
    every_word = frozenset(singular(word) for said in sentences for word in said)
    return Reading(tuple(asks), any(map(_sets_a_job, sentences)), every_word)


def _asks_in(said: list[str]) -> list[Ask]:
    verbs = {at: verb for at in range(_end_of_question(said), len(said)) if (verb := _verb_at(said, at))}
    asks: list[Ask] = []
    for at, verb in verbs.items():
        before = said[max(0, at - MAX_PHRASE_WORDS) : at]
        phrase = before if said[at] in PAST_FORMS and said[at] != verb else _phrase_after(said, at, verbs)
        carried = bool(asks) and asks[-1].banned and before[-1] in ("or", "nor")
        ordered = said[at] in EFFECTS and verb not in _BANS and _opens_an_order(before)
        asks.append(Ask(verb, tuple(map(singular, phrase)), carried or _is_banned(before), ordered))
    return asks


def _end_of_question(said: list[str]) -> int:
    """To ask "Did Ana send it?" is to ask for no sending."""
    if not _ABOUT_A_DEED.match(" ".join(said[:2])):
        return 0
    return next((at for at, word in enumerate(said) if word in (",", "and", "please", "then")), len(said))


def _verb_at(said: list[str], at: int) -> str | None:
    word, last = said[at], said[at - 1] if at else ","
    if word == "asks" and at:  # "Acme asks when it will be paid" passes a question on.
        return None
    if verb := PRESENT_FORMS.get(word):
        is_a_thing = verb in _ALSO_THINGS and (not word.endswith("ing") or kinds_of([word]))
        return verb if not is_a_thing or last in _BEFORE_A_VERB else None
    if word in PAST_FORMS:
        # "They need to be deleted" asks for it. "Check if they were deleted" does not.
        before = said[max(0, at - MAX_PHRASE_WORDS) : at]
        cue = next((cue for cue in reversed(before) if cue in _WISHES or cue in _CONDITIONS), "")
        describes = last in ("the", "all", "any") or kinds_of(said[at + 1 : at + 2])
        return PAST_FORMS[word] if cue in _WISHES and not describes else None
    if (
        word in ("a", "an", "another")
        and last in _WANTS
        and _CONDITIONS.isdisjoint(said[max(0, at - 5) : at])
    ):
        # "I need a ticket for this"
        return "make" if kinds_of(said[at + 1 : at + 4]) else None
    if word in ("a", "an") and "mail" in kinds_of(said[at + 1 : at + 2]) and said[at + 2 : at + 3] == ["to"]:
        # "Fire off an email to Sam", with a verb that we do not know.
        is_known = last in PRESENT_FORMS or last in PAST_FORMS or last in _NO_JOBS or last in _WANTS
        return None if is_known else "send"
    return None


def _phrase_after(said: list[str], at: int, verbs: dict[int, str]) -> list[str]:
    phrase = []
    for position in range(at + 1, min(len(said), at + 1 + MAX_PHRASE_WORDS)):
        if said[position] in _ENDS_A_PHRASE or (position in verbs and said[position - 1] in _BEFORE_A_VERB):
            break
        phrase.append(said[position])
    return phrase


def _opens_an_order(before: list[str]) -> bool:
    *_, lead, last = [",", ",", *before]
    return last in _BEFORE_AN_ORDER or (last == "to" and lead in _WANTS)


def _is_banned(before: list[str]) -> bool:
    *_, lead, last = [",", ",", *(word for word in before if word not in _AFTER_A_BAN)]
    if last == "not":
        # "If not send it" and "it does not send" ban nothing.
        return lead in _BEFORE_NOT
    describes = lead in ("i", "they", "we") and _WANTS.isdisjoint(before[-4:])
    return last in _BANS and not describes


def _sets_a_job(said: list[str]) -> bool:
    """It orders a known kind of job, or something in a verb that we do not know."""
    for lead_in, verb, following in _LEAD_IN.findall(" ".join(said)):
        if verb in _JOBS or singular(verb) in _JOBS or verb[:-3] + "y" in _JOBS:
            return True
        is_an_order = following in _OBJECT_OPENERS or (lead_in and following)
        if is_an_order and verb not in _NO_JOBS and verb not in PRESENT_FORMS:
            return True
    return False
