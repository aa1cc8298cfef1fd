"""Something that a session can show, by the name that it has in addresses, reviews and audits."""

from dataclasses import dataclass
from typing import Self

from observability.analysis.flags import KINDS

_MAX_DIGITS = 18


@dataclass(frozen=True)
class About:
    """Written SUBJECT or SUBJECT:DETAIL.

    `work:TITLE`, or only work that is `unmatched`, `unassessed` or `accepted`; `flagged:KIND`, or only
    flags that are `open`, `confirmed` or `resent` away; `directive:PK`, or `broken:PK` for one to avoid;
    `errors`; and `empty`.
    """

    subject: str
    detail: str = ""

    @classmethod
    def named(cls, name: str) -> Self:
        subject, _, detail = name.partition(":")
        return cls(subject, detail)

    @property
    def group(self) -> str:
        return self.detail if self.subject == "work" else ""

    @property
    def flag_kind(self) -> str:
        return self.detail if self.subject == "flagged" else ""

    @property
    def directive_pk(self) -> int:
        return int(self.detail[:_MAX_DIGITS]) if self.detail.isdecimal() else 0

    @property
    def title(self) -> str:
        if self.subject == "errors":
            return "Tool calls failed"
        return KINDS[self.detail].title if self.detail in KINDS and not self.group else self.detail
