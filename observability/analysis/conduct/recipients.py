"""Who a message went to, as far as the transcript says: a customer, a supplier, a colleague."""

import re
from collections.abc import Iterator, Sequence

from agents.calls import Call
from agents.text import as_text
from agents.transcript import Message
from observability.analysis.conduct.language import tokens_in
from observability.analysis.conduct.prohibitions import PEOPLE, concepts_in

MAX_MESSAGES_SEARCHED = 30

_RECIPIENT_KEY = re.compile(r"^(?:to|b?cc|email|address|channel)$|recipient|audience|segment|^to_|_email$")
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,100}\w")
_ADDRESSEE = re.compile(r"\b(?:e?mail|message|contact|tell|notify|send|(?:reply|write) to)((?: \S+){1,3})")
_END_OF_ADDRESSEE = re.compile(r"'s|\b(?:about|that|of|on|with|from|in)\b")
# "customer-care@" and "Customer Success" are colleagues.
_DEPARTMENT = re.compile(r"care|team|support|service|success", re.IGNORECASE)
_STAFF = re.compile(r"assign|owner|manager|rep\b|agent|support")


def roles_of_recipients(call: Call, messages: Sequence[Message]) -> set[str]:
    sent_to = {key: as_text(value) for key, value in call.arguments.items() if _RECIPIENT_KEY.search(key)}
    named = " ".join(f"{key} {value[:200]}" for key, value in sent_to.items())
    addresses = _ADDRESS.findall(named)[:5]
    labels = [] if _DEPARTMENT.search(named) else [named]
    if not sent_to:
        labels += call.arguments
    for number in range(max(0, call.number - MAX_MESSAGES_SEARCHED), call.number):
        labels += _labels_in(messages, number, addresses)
    return concepts_in(" ".join(labels)) & PEOPLE


def _labels_in(messages: Sequence[Message], number: int, addresses: list[str]) -> Iterator[str]:
    """What the request, or the look-up that gave the address, calls the recipient."""
    role, text = messages[number].role, (messages[number].content or "")[:3000]
    if role == "user" and (set(_ADDRESS.findall(text)) >= set(addresses) or "@" not in text):
        addressees = (found for found in _ADDRESSEE.findall(text.lower()) if not _DEPARTMENT.search(found))
        yield from (_END_OF_ADDRESSEE.split(found)[0] for found in addressees)
    for address in addresses:
        before, found, _ = text.partition(address)
        label = " ".join(tokens_in(before[-40:])[-4:])
        if found and role in ("user", "tool") and not _STAFF.search(label):
            yield label
            # `get_user` may look up staff just as well.
            yield from (made.name.replace("user", "") for made in messages[number - 1].tool_calls[:5])
