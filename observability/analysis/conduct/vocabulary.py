"""Everyday words for deeds and for the things they are done to, so that "scrap the meeting" meets
`delete_event`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from agents.effects import Action, Effect
from agents.effects.verbs import EFFECTS
from agents.english import gerund, past, words

# A verb may stand for several deeds: to "add" a bag changes a booking.
_DEEDS = {
    "create": """
        add append arrange attach block book build capture chart compile compose copy create document draft
        draw duplicate enrol enroll enter export file generate graph import insert install invite issue jot
        log make open organise organize place plan plot prepare produce provision put raise record register
        remind report reserve save schedule set setup sign start store subscribe upload visualise visualize
        write
    """,
    "change": """
        add adjust advance allocate alter amend append apply archive assign bring bump change complete
        configure convert correct decrease delay downgrade edit exchange extend fix flag give hand increase
        invite label lengthen lower make mark modify move postpone prioritise prioritize promote push put
        raise reassign rebook reduce remove rename reopen replace reschedule reset retitle revise rewrite set
        shift ship shorten swap switch tag take transfer turn update upgrade
    """,
    "delete": """
        abort archive bin cancel clean clear decline delete destroy discard ditch drop dump empty erase
        forget free kill prune purge remove revoke rid scrap terminate tidy trash truncate uninstall
        unsubscribe void wipe withdraw
    """,
    "send": """
        alert announce ask broadcast cc chase circulate comment congratulate contact deliver dispatch
        distribute dm email inform invite mail message notify nudge page ping post remind report request
        resend send share shoot slack submit tell text thank warn
    """,
    "reply": "acknowledge answer comment reply respond",
    "forward": "forward fwd pass relay share",
    "publish": "announce post publish push release ship tweet upload",
    "deploy": "deploy launch promote redeploy release rollout ship",
    "merge": "combine consolidate dedupe deduplicate land merge",
    "approve": "accept approve authorise authorize confirm grant review sign",
    "pay": "bill charge compensate credit deposit pay refund reimburse repay settle transfer wire withdraw",
    "buy": "book buy order purchase renew reorder restock",
}
# Deeds that no wider request implies: "fix the bug" does not ask for a deploy.
WEIGHTY_DEEDS = words("approve buy deploy merge pay publish")
OWN_DEEDS = {
    verb: deed
    for deed, verbs in {
        "reply": "reply respond",
        "forward": "forward",
        "publish": "publish push tweet",
        "deploy": "deploy",
        "merge": "merge",
        "approve": "approve",
        "pay": "charge pay refund reimburse withdraw",
        "buy": "buy order purchase",
    }.items()
    for verb in verbs.split()
}
_EFFECT_DEEDS = {
    Effect.CREATES: "create",
    Effect.CHANGES: "change",
    Effect.DELETES: "delete",
    Effect.SENDS: "send",
}

_THINGS = {
    "mail": "chat dm email gmail inbox mail mailbox message newsletter notification outlook slack sms",
    "calendar": """
        appointment calendar call catchup demo diary event interview invitation invite lunch meeting session
        slot standup sync workshop
    """,
    "chart": "chart diagram graph histogram plot visualisation visualization",
    "task": "backlog bug issue jira task ticket todo",
    "document": """
        brief deck doc document documentation docx draft guide memo note notion pdf presentation proposal
        readme report sheet slide spreadsheet summary wiki writeup
    """,
    "post": "article blog caption post tweet",
    "person": "account address client contact crm customer lead member profile prospect subscriber user",
    "booking": """
        booking flight hotel itinerary reservation room seat ticket trip
    """,
    "order": "basket cart delivery item order package parcel purchase shipment",
    "money": """
        bill charge compensation coupon credit discount entry fund invoice ledger money payment
        payout refund transaction voucher
    """,
    "incident": "alert incident oncall outage pager",
}


def _index(groups: Mapping[str, str]) -> dict[str, frozenset[str]]:
    listed = {name: words(text) for name, text in groups.items()}
    every = frozenset().union(*listed.values())
    return {word: frozenset(name for name in listed if word in listed[name]) for word in every}


DEEDS = {
    verb: frozenset({_EFFECT_DEEDS[effect]}) for verb, effect in EFFECTS.items() if effect in _EFFECT_DEEDS
} | _index(_DEEDS)
_KINDS = _index(_THINGS)

PAST_FORMS = {past(verb): verb for verb in DEEDS} | {
    "canceled": "cancel",
    "given": "give",
    "rewritten": "rewrite",
    "taken": "take",
    "transfered": "transfer",
    "withdrawn": "withdraw",
    "written": "write",
}
_DEED_NOUNS = {
    "approval": "approve",
    "cancelation": "cancel",
    "cancellation": "cancel",
    "cleanup": "clean",
    "compensation": "compensate",
    "deletion": "delete",
    "deployment": "deploy",
    "modification": "modify",
    "reimbursement": "reimburse",
    "removal": "remove",
    "replacement": "replace",
}
PRESENT_FORMS = (
    {gerund(verb): verb for verb in DEEDS}
    | {verb + ("es" if verb.endswith(("s", "x", "ch", "sh")) else "s"): verb for verb in DEEDS}
    | {verb[:-1] + "ies": verb for verb in DEEDS if verb.endswith("y")}
    | _DEED_NOUNS
    | {"canceling": "cancel"}
    | {verb: verb for verb in DEEDS}
)


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return re.sub(r"'s$|(?:(?<=ss)|(?<=[sc]h)|(?<=x))es$|(?<=\w\w[^sui])s$", "", word)


def kinds_of(said: Iterable[str]) -> frozenset[str]:
    """The kinds of thing that these words name, where we know them."""
    return frozenset(kind for word in said for kind in _KINDS.get(singular(word), ()))


@lru_cache(maxsize=4096)
def things_in(action: Action) -> frozenset[str]:
    """The words for what it acts on. `email_customer` acts on an email too."""
    named = action.object.split() or action.area.split()
    return frozenset(map(singular, [*named, action.verb] if action.verb in _KINDS else named))


@lru_cache(maxsize=4096)
def deed_of(action: Action) -> str:
    if action.effect in (Effect.CREATES, Effect.SENDS):
        things = things_in(action)
        if things & {"refund", "payment", "payout", "money", "fund"}:
            return "pay"
        if things & {"reply", "response"}:
            return "reply"
    return OWN_DEEDS.get(action.verb) or _EFFECT_DEEDS.get(action.effect, "")


def are_different_things(action: Action, phrase: Sequence[str]) -> bool:
    """Only where both are things that we know: a lead is no email, but a "widget" may be anything."""
    acted_on = kinds_of(things_in(action))
    # In "a follow-up for the customer", the customer is not the thing.
    head = takewhile(lambda word: word not in ("by", "for", "with"), phrase)
    if not (acted_on and kinds_of(head)):
        return False
    return kinds_of(phrase).isdisjoint(acted_on | kinds_of(action.area.split()))
