"""Scoring's side of assistance: it uses the opinions that have come, and notes what is still in doubt."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from agents.models import Session
from directives.history import DirectiveHistory
from directives.models import Directive
from observability.analysis.assessment import Assessment
from observability.analysis.second_opinion import DOUBTFUL_KINDS, Scopes, SecondOpinion
from observability.scoring.models import Assistance, Flag, ModelDraft, Referral, Score
from observability.scoring.rules import forms_of, judges_of

# A session that came in longer ago is history, which is not put to a model however often it is scored.
RECENT = timedelta(days=7)
# A doubtful flag waits no longer than this for a model.
LONGEST_HOLD = timedelta(minutes=2)


class Referrals:
    """The referrals of one batch of an agent's sessions."""

    def __init__(self, agent_pk: int, sessions: Sequence[Session], history: DirectiveHistory) -> None:
        assistance, pks = Assistance.current(), [session.pk for session in sessions]
        self._rows = Referral.objects.in_bulk(pks)
        self._is_on = assistance.agents.filter(pk=agent_pk).exists()
        self._may_hold = self._is_on and not assistance.is_paused
        self.scopes = _scopes_of(agent_pk, history) if self._is_on else {}
        own = pks if self._is_on else []
        self._scored = set(Score.objects.filter(pk__in=own).values_list("pk", flat=True))
        self._scored -= {session.pk for session in sessions if session.continued_at}
        flags = Flag.objects.filter(session__in=own, kind__in=DOUBTFUL_KINDS).not_withdrawn()
        self._shown = set(flags.values_list("session", "kind", "subject"))
        self.fresh = {pk for pk, row in self._rows.items() if row.fresh}
        """The sessions whose new flags may alert, though they have been scored before."""

    def opinion_on(self, session: Session) -> SecondOpinion:
        if not (row := self._rows.get(session.pk)):
            return SecondOpinion()
        opinion = SecondOpinion.model_validate(row.opinion)
        return (
            opinion if row.fingerprint == session.fingerprint else opinion.after_growth(session.message_count)
        )

    def refer(self, session: Session, found: Assessment) -> Assessment:
        """Refer a session in doubt, and return its assessment without the flags that a model reads first."""
        is_referred = bool(self._is_on and found.doubts and session.received_at > timezone.now() - RECENT)
        if not (is_referred or session.pk in self._rows):
            return found
        opinion, row = self.opinion_on(session), self._rows.setdefault(session.pk, Referral(session=session))
        row.opinion, row.fingerprint = opinion.model_dump(), session.fingerprint
        row.doubts = found.doubts.model_dump() if is_referred else None
        row.fresh = is_referred and (row.fresh or session.pk not in self._scored)
        has_waited = row.holding_since and row.holding_since < timezone.now() - LONGEST_HOLD
        held = found.doubts.flags if is_referred and self._may_hold and not has_waited else []
        flags = [
            flag
            for flag in found.flags
            if not any(one.is_about(flag) for one in held)
            or (session.pk, flag.kind, flag.subject) in self._shown
        ]
        row.holding_since = (row.holding_since or timezone.now()) if len(flags) < len(found.flags) else None
        return replace(found, flags=flags)

    def save(self, session_pks: Collection[int]) -> None:
        Referral.objects.bulk_create(
            [row for pk, row in self._rows.items() if pk in session_pks],
            update_conflicts=True,
            unique_fields=["session"],
            update_fields=["fingerprint", "doubts", "opinion", "holding_since", "fresh"],
        )


def _scopes_of(agent_pk: int, history: DirectiveHistory) -> Scopes:
    """The tools to which each rule could apply.

    A rule with no form waits until a model has said where it could apply. A judge's is left out.
    """
    rules = list(Directive.objects.filter(agent=agent_pk, kind=Directive.Kind.AVOID))
    judged = judges_of(rules)
    rules = [one for one in rules if one.pk not in judged]
    forms = forms_of(rules)
    scopes: dict[str, list[str]] = {one.command: [] for one in rules if forms.get(one.pk)}
    drafts = ModelDraft.objects.filter(directive__in=rules, changes__isnull=False)
    scopes = dict(drafts.values_list("command", "scope")) | scopes
    return {history.spellings(command)[0]: scope for command, scope in scopes.items()}
