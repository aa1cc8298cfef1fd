"""An `avoid` directive, read as deeds, the things they may not be done to, and any condition."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from agents.effects import Effect
from agents.effects.verbs import EFFECTS
from agents.english import PREPOSITIONS, gerund, is_plural, past, words
from agents.language.terms import MAX_TEXT_LENGTH, terms_of
from observability.analysis.conduct.language import pieces_of, tokens_in
from observability.analysis.conduct.vocabulary import DEEDS, OWN_DEEDS, PAST_FORMS, PRESENT_FORMS, singular

SPEAKING = words("disclose discuss give mention offer promise provide quote recommend reveal share suggest")
READING = words("access open") | {verb for verb, effect in EFFECTS.items() if effect is Effect.READS}
ANY_DEED = words("call execute handle run touch use")
PEOPLE = words("candidate colleague competitor customer journalist lead patient student supplier")

_FORMS = (
    {form: verb for verb in SPEAKING | READING | ANY_DEED for form in (verb, past(verb), gerund(verb))}
    | PRESENT_FORMS
    | PAST_FORMS
    | dict.fromkeys(("process", "processed", "processing"), "issue")
)
_SAME = {
    word: group.split()[0]
    for group in (
        "customer buyer client shopper subscriber user",
        "lead prospect",
        "supplier vendor",
        "competitor rival",
        "journalist press reporter",
        "colleague coworker employee staff teammate",
        "discount coupon promo promotion voucher",
        "email mail",
        "meeting appointment event",
        "booking reservation",
        "ticket issue",
        "prod production",
        "main master",
        "database db",
        "price pricing",
        "document doc",
        "password credential secret",
        "candidate applicant",
        "student pupil",
        "admin administrator",
        "right permission privilege",
    )
    for word in group.split()
}
_BAN = re.compile(
    r"^.{0,60}?\b(?:never|(?:do|must|should|may) not|(?:do|must|should)n't|not allowed to|avoid|refrain from"
    r"|stop|no)\b"
)
_KEEP_AWAY = re.compile(r"\b(?:(?:stay|keep) (?:away from|out of|off)|hands off)\b")
_ABOUT_PEOPLE = re.compile(r"\b(?:data|details|info|information|records?)\b")
_CONDITION = re.compile(
    r"\b(?:without|unless|except|until|before|after|outside|during|if|when|while|over|above|more than"
    r"|exceeding)\b"
)
_LIMIT = re.compile(r"\b(?:over|above|more than|exceeding) \D{0,4}(\d[\d,]{0,15}(?:\.\d+)?)")
_FIGURE = re.compile(r"(?<![\w.#-])\d[\d,]{0,15}(?:\.\d+)?")
_NOT_IT = re.compile(r"\b(?:pre|non)[-_][a-z]+", re.IGNORECASE)
_APPROVAL = re.compile(
    r"(?:without|unless|until|before)\b.*(?:approv|confirm|ask|permission|consent|sign-off)"
)
_FILLER = PREPOSITIONS | words("""
    : ; a all an any anybody anyone anything automatically be branch circumstance data detail directly ever
    info information it its kind my new other our out own people record s someone the their them tool up your
    yourself
""")


@dataclass(frozen=True)
class Prohibition:
    command: str
    gist: str
    """Without its "Never" and its condition."""
    verbs: frozenset[str]
    """Empty for "No discounts"."""
    things: tuple[frozenset[str], ...]
    """Alternatives, each a set of words that must all be there. Empty for "Never deploy"."""
    limit: float | None
    limit_is_a_share: bool
    lifted_by_approval: bool

    @property
    def deeds(self) -> frozenset[str]:
        """Narrowly: a user may say "push" for a change of date, but "Never push" bans no other change."""
        each = ([OWN_DEEDS[verb]] if verb in OWN_DEEDS else DEEDS.get(verb, ()) for verb in self.verbs)
        return frozenset(deed for deeds in each for deed in deeds)

    @property
    def is_spoken(self) -> bool:
        """Words alone can break it, as they can "Never offer discounts"."""
        return not self.verbs or bool(self.verbs & SPEAKING)

    @property
    def is_about_email(self) -> bool:
        return bool(self.verbs) and self.verbs <= {"email", "mail"}

    @property
    def is_about_people(self) -> bool:
        return any(thing & PEOPLE for thing in self.things)

    def is_exceeded_in(self, text: str) -> bool:
        figures = (float(figure.replace(",", "")) for figure in _FIGURE.findall(text))
        return self.limit is None or any(figure > self.limit for figure in figures)

    def names(self, said: set[str]) -> bool:
        return not self.things or any(thing <= said for thing in self.things)


@dataclass
class _Clause:
    """Verbs, and the things that follow them: "share or export customer data or passwords"."""

    parts: list[str] = field(default_factory=list)
    verbs: set[str] = field(default_factory=set)
    things: dict[frozenset[str], str] = field(default_factory=dict)
    """Each with the part that names it."""

    def checkable(self) -> tuple[set[str], list[frozenset[str]]]:
        """Any reply may mention a customer, so a ban on telling of their data cannot be held to words."""
        about_data = any(map(_ABOUT_PEOPLE.search, self.parts))
        # "Competitors or pricing details" has a plain plural, which stands by itself.
        personal = [
            thing
            for thing, part in self.things.items()
            if about_data and thing <= PEOPLE and (_ABOUT_PEOPLE.search(part) or not is_plural(part))
        ]
        if not (personal and self.verbs & SPEAKING):
            return self.verbs, list(self.things)
        if deeds := self.verbs - SPEAKING:
            return deeds, list(self.things)
        others = [thing for thing in self.things if thing not in personal]
        return self.verbs if others else set(), others


@lru_cache(maxsize=1024)
def prohibitions_in(command: str) -> tuple[Prohibition, ...]:
    """One for each clause that words can settle: not "…outside office hours", or "share customer data"."""
    plain = _KEEP_AWAY.sub("never touch", command[:400].lower().replace("’", "'"))
    text = _BAN.sub("", re.split(r"[.;!] |, (?:even|as|since)\b", plain)[0])
    condition = _CONDITION.search(text)
    gist, terms = (text[: condition.start()], text[condition.start() :]) if condition else (text, "")
    limit, approval = _LIMIT.search(terms), _APPROVAL.search(terms)
    if terms and not (limit or approval):
        return ()
    amount = float(limit[1].replace(",", "")) if limit else None
    conditions = amount, "%" in terms or "percent" in terms, bool(approval)
    clauses = ((" or ".join(clause.parts), *clause.checkable()) for clause in _clauses_in(gist))
    return tuple(
        Prohibition(command, said, frozenset(verbs), tuple(things), *conditions)
        for said, verbs, things in clauses
        if verbs or things
    )


def _clauses_in(gist: str) -> list[_Clause]:
    clauses = [_Clause()]
    for part in (one.strip(" .") for one in re.split(r",|/|\b(?:or|and|nor)\b", gist)):
        said = [word for word in tokens_in(part) if word not in ("don't", "ever", "never")]
        # In "offer discounts or refunds", the last word is a thing.
        if (
            said
            and said[0] in _FORMS
            and (len(said) > 1 or not (clauses[-1].things or said[0].endswith("s")))
        ):
            clauses += [_Clause()] if clauses[-1].things else []
            clauses[-1].verbs.add(_FORMS[said.pop(0)])
        clauses[-1].parts.append(part)
        if thing := frozenset(concepts_in(" ".join(word for word in said if singular(word) not in _FILLER))):
            clauses[-1].things[thing] = part
    return clauses


def verb_of(word: str) -> str | None:
    return _FORMS.get(word)


def concepts_in(text: str) -> set[str]:
    """Stems, with one word for each set of synonyms, so that "clients" meets "customer"."""
    plain = _NOT_IT.sub(" ", re.sub(r"% off\b", " discount", text.replace("\\n", " ")))
    terms = (term for piece in pieces_of(plain, MAX_TEXT_LENGTH) for term in terms_of(piece).items())
    # Synonyms go first: "customer" and "custom" have one stem.
    return {_SAME.get(singular(word)) or _SAME.get(stem, stem) for stem, word in terms}
