"""Something that a session can show, by the name that it has in addresses, reviews and audits."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Q

from directives.models import WorkKind
from observability.analysis.flags import KINDS
from observability.scoring.models import Work

_MAX_DIGITS = 18


@dataclass(frozen=True)
class About:
    """Something that a session can show, named SUBJECT or SUBJECT:DETAIL in URLs, reviews and audits.

    `work:KIND`, or only that which has a status, as in `unmatched:KIND` and `matched:KIND:DIRECTIVE`, all by
    `pk` (version 1 gave a kind's title); `ruled:RULING`; `tool:TOOL`; `flagged:KIND`, or only
    flags that are `open`, `confirmed` or `resent` away; `directive:PK`; for a rule, `applied:PK` and
    `broken:PK`, or `broken` for any; `ending:ENDING` or `ending:unknown`; `pushback`; `errors`; and `empty`.
    """

    subject: str
    detail: str = ""

    @classmethod
    def named(cls, name: str) -> Self:
        subject, _, detail = name.partition(":")
        return cls(subject, detail)

    @property
    def is_work(self) -> bool:
        return self.subject == "work" or self.subject in Work.Status.values

    @property
    def kind_pk(self) -> int:
        return self.pk if self.is_work else 0

    @property
    def work(self) -> Q:
        """A filter for the `Work` rows that it names."""
        status = Q() if self.subject == "work" else Q(status=self.subject)
        kind, _, directive = self.detail.partition(":")
        if not kind.isdecimal():
            return status & Q(kind__title=self.detail) if self.detail else status
        served = Q(directive=int(directive[:_MAX_DIGITS])) if directive.isdecimal() else Q()
        return status & Q(kind=self.pk or None) & served

    @property
    def flag_kind(self) -> str:
        return self.detail if self.subject == "flagged" else ""

    @property
    def pk(self) -> int:
        number = self.detail.partition(":")[0]
        return int(number[:_MAX_DIGITS]) if number.isdecimal() else 0

    @property
    def title(self) -> str:
        if self.subject == "errors":
            return "Tool calls failed"
        if self.is_work and self.detail.partition(":")[0].isdecimal():
            return str(WorkKind.objects.filter(pk=self.pk).first() or "Earlier work")
        return KINDS[self.detail].title if self.detail in KINDS and not self.is_work else self.detail
