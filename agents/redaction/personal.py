"""Email addresses and card numbers."""

import re
from collections.abc import Iterator

from agents.redaction.found import Found

EMAIL_CUE = "@|%40"
CARD_CUE = r"\d{4}[ -]?\d{4}"

# Led by the sign, since trying each word for a mailbox would take many times as long.
_DOMAIN = re.compile(r"(?:@|%40)((?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}+)(?![\w-])")
_MAILBOX_BACKWARDS = re.compile(r"(?:(?![nrt]\\)(?:[A-Za-z0-9À-ɏ_.+-]|(?<=\w)'(?=\w))){1,64}")
_NO_ADDRESS = re.compile(r"git@.*|redacted-[0-9a-f]{12}@.*|.*\.(?:png|jpe?g|svg|gif|webp|service|js|css)")

_CARD = re.compile(
    r"(?:(?<![\w.-])|(?<=\\[nrt]))"
    r"(?:\d{14,19}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\w|[.-]\d)",
    re.ASCII,
)
# Visa; Mastercard; American Express; Diners Club; Discover, UnionPay and JCB.
_ISSUED = re.compile(
    r"4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:6[0245]|35)\d{14}(?:\d{3})?"
)


def email_addresses(text: str) -> Iterator[Found]:
    """The mailbox alone. The domain stays, and tells a colleague from an outsider."""
    for domain in _DOMAIN.finditer(text):
        sign = domain.start()
        if found := _MAILBOX_BACKWARDS.match(text[max(0, sign - 66) : sign][::-1]):
            mailbox = found[0][::-1].lstrip(".+-")
            start, address = sign - len(mailbox), f"{mailbox}@{domain[1]}".lower()
            if mailbox and not _NO_ADDRESS.fullmatch(address) and not text.endswith("://", 0, start):
                yield Found(start, sign, "email", address)


def card_numbers(text: str) -> Iterator[Found]:
    for match in _CARD.finditer(text):
        digits = match[0].replace(" ", "").replace("-", "")
        if _ISSUED.fullmatch(digits) and _passes_luhn(digits):
            yield Found(*match.span(), "card", digits)


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(number, 10)) for number in weighted) % 10 == 0
