"""Email addresses and card numbers."""

import re
from collections.abc import Iterator

from agents.redaction.found import Found

EMAIL_CUE = "@|%40"
CARD_CUE = r'\d{4}[ -]?\d{4}|(?i:cv[vc]2?|pin|code)\\*": ?\\*"?\d{3}'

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
    r"4\d{15}(?:\d{3})?|(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720|220[0-4])\d{12}"
    r"|3[47]\d{13}|3[068]\d{12}|(?:6[0245]|35)\d{14}(?:\d{3})?"
)
_CARD_WORD = re.compile(
    r"card|visa|amex|diners|credit|debit|(?<![a-z])(?:cc|pan)(?![a-z])|payment.?method|\bpa(?:y|id)\b",
    re.IGNORECASE,
)
# One number in ten passes the check digit, so what stands just before it has a say.
_OTHER_NUMBER = re.compile(
    r"(?:(?:(?<![A-Za-z])(?i:id|order|invoice|ticket|tracking|shipment|booking|reservation|transaction|ref(?:erence)?"
    r"|serial|sku|barcode|imei|timestamp|ts|time|seed|nonce|hash|size|bytes)|(?<=[a-z])(?:I[dD]|_at|At))s?"
    r"""(?i:[ _-]?(?:number|num|no|code))?(?: is)?[\s\\"'.:=#\[]{1,8}|\w/|\b[A-Z]{2}\d\d )\Z"""
)


def email_addresses(text: str) -> Iterator[Found]:
    """Find the mailbox of each address. The domain stays, and tells a colleague from an outsider."""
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
        if is_card(digits, text[max(0, match.start() - 40) : match.start()], grouped=bool(match[1])):
            yield Found(*match.span(), "card", digits)


def is_card(digits: str, before: str, *, grouped: bool = False) -> bool:
    """Whether digits are a card number. `before` is the text that leads up to them, or their field's name."""
    if not (digits.isascii() and _ISSUED.fullmatch(digits) and _passes_luhn(digits)):
        return False
    other = _OTHER_NUMBER.search(before)
    if _CARD_WORD.search(before, max(0, other.start() - 16) if other else 0):
        return True
    # Few cards have 14 or 19 digits, and many ids do.
    return not other and (grouped or len(digits) in (15, 16))


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(number, 10)) for number in weighted) % 10 == 0
