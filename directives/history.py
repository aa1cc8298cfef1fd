"""An agent's directives through time."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import pairwise
from typing import Any

from agents.redaction.redactor import KINDS
from agents.safeguards.models import redactor_in_force
from directives.models import Revision
from directives.terms import Terms, TermsVersion, terms_at


class DirectiveHistory:
    """An agent's directives at any past time, loaded once, with their wording redacted as sessions are."""

    def __init__(self, agent_pk: int) -> None:
        self.redactor = redactor_in_force()
        self.spellings = cache(self._spell)
        self._versions: dict[int, list[TermsVersion]] = defaultdict(list)
        for revision in Revision.objects.filter(directive__agent=agent_pk).order_by("directive", "pk"):
            version = TermsVersion(revision.terms, revision.created_at, revision.retroactive)
            self._versions[revision.directive_id].append(version)

    def in_force(self, moment: datetime) -> list[dict[str, Any]]:
        """The directives in force at a time, less targets, which no single session is checked against."""
        held = {pk: terms_at(versions, moment) for pk, versions in self._versions.items()}
        return [
            {"pk": pk, "command": self.spellings(terms.command)[0], "kind": terms.kind}
            for pk, terms in held.items()
            if terms.in_force(moment) and terms.kind != "target"
        ]

    def rules_at(self, moment: datetime) -> dict[int, Terms]:
        held = {pk: terms_at(versions, moment) for pk, versions in self._versions.items()}
        return {pk: terms for pk, terms in held.items() if terms.kind == "avoid" and terms.in_force(moment)}

    def rules_in_words(self) -> set[tuple[int, str]]:
        """Every wording that a rule has had without an exact form."""
        every = ((pk, version.terms) for pk, versions in self._versions.items() for version in versions)
        return {(pk, terms.command) for pk, terms in every if terms.kind == "avoid" and not terms.rule}

    def _spell(self, command: str) -> tuple[str, ...]:
        """The variants of a wording: redacted as new sessions are, and as older ones may have been."""
        thorough = replace(self.redactor, kinds=frozenset(KINDS))
        return tuple(dict.fromkeys((self.redactor.text(command), command, thorough.text(command))))

    def lapsed(self, moment: datetime) -> set[int]:
        """The directives that had been paused, completed or ended by `moment`. Not those yet to begin."""
        held = {pk: terms_at(versions, moment) for pk, versions in self._versions.items()}
        return {pk for pk, terms in held.items() if terms.has_lapsed(moment)}

    def assigned_after(self, moment: datetime) -> set[int]:
        """The directives that were created, reworded or reactivated after `moment`."""
        return {
            pk
            for pk, versions in self._versions.items()
            if versions[0].made_at > moment
            or any(
                new.made_at > moment and _assigns_anew(old.terms, new.terms)
                for old, new in pairwise(versions)
            )
        }

    def command(self, pk: int, moment: datetime) -> str:
        return terms_at(self._versions[pk], moment).command

    def __contains__(self, pk: object) -> bool:
        return pk in self._versions


def _assigns_anew(old: Terms, new: Terms) -> bool:
    return new.state == "active" and (new.command, new.state) != (old.command, old.state)
