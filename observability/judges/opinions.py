"""What managers have said of a judge's work: how far they agree, and the cases that they corrected."""

from collections import defaultdict
from dataclasses import replace

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from agents.redaction.sessions import redacted
from agents.safeguards.models import redactor_in_force
from agents.text import shorten
from observability.judges import kinds
from observability.judges.kinds.regression import Agreement, LabelledCase, agreement, starting_cases
from observability.judges.models import Judge, Judgement, Opinion
from observability.judges.readers import case_of
from observability.scoring.models import Flag, FlagQuerySet

_TO_CHECK = 3
# Of each sort, the latest. One decision can dismiss thousands of flags, and every case is paid for.
_MAX_CORRECTED = 100
_TOPIC = "corrected by a manager"
_SCATTER, _CIRCLE = 41_421, 100_000


def give_opinion(judgement: Judgement, *, missed: bool, message: int | None = None, author: str) -> None:
    """Record whether a judge missed something in a session that it passed.

    `message` is the turn that should have been flagged, for a judge that goes turn by turn.
    """
    case = case_of(judgement.session, message).as_record() if missed else None
    fields = {"missed": missed, "case": case, "title": str(judgement.session), "author": author}
    fields["criterion"] = judgement.criterion
    Opinion.objects.update_or_create(fields, judge=judgement.judge, session=judgement.session)


def passed_to_check(judge: Judge) -> list[Judgement]:
    """A few passed judgements to check, from all over, so that recall is not measured on the newest alone."""
    checked = judge.opinions.filter(criterion=judge.criterion, session=OuterRef("session"))
    passed = judge.judgements.filter(
        ~Exists(checked), state=Judgement.State.PASSED, criterion=judge.criterion, session__expired_at=None
    )
    scattered = passed.select_related("session__agent").order_by(F("pk") * _SCATTER % _CIRCLE)
    return list(scattered.prefetch_related("verdicts")[:_TO_CHECK])


def agreements() -> dict[int, Agreement]:
    """Each judge's agreement with managers, at one case a session.

    A session deserved a flag if any was confirmed, or a manager said so.
    """
    decided = _decided_flags().filter(subject__startswith=Flag.OF_A_JUDGE)
    judges = {judge.subject_prefix: judge for judge in Judge.objects.all()}
    as_worded_now = Q(pk__in=[])
    for one in judges.values():
        as_worded_now |= Q(judge=one, criterion=one.criterion)
    opinions = Opinion.objects.filter(as_worded_now, updated_at__gte=F("session__received_at"))
    deserved = {
        (judge, one): missed for judge, one, missed in opinions.values_list("judge", "session", "missed")
    }
    for subject, session_pk, state in decided.values_list("subject", "session", "state"):
        judge = judges.get("".join(subject.partition(": ")[:2]))
        if judge and subject.startswith(judge.criterion_prefix):
            key = (judge.pk, session_pk)
            deserved[key] = deserved.get(key, False) or state == Flag.State.CONFIRMED

    checked = Q(session__in=decided.values("session")) | Q(session__in=opinions.values("session"))
    judged = Judgement.objects.filter(
        checked, as_worded_now, state__in=(Judgement.State.PASSED, Judgement.State.FLAGGED)
    )
    pairs = defaultdict(list)
    for judge_pk, session_pk, state in judged.values_list("judge", "session", "state"):
        if (judge_pk, session_pk) in deserved:
            pairs[judge_pk].append((state == Judgement.State.FLAGGED, deserved[judge_pk, session_pk]))
    return {judge_pk: agreement(own) for judge_pk, own in pairs.items()}


def count_corrected(judge: Judge) -> int:
    return _dismissed(judge).count() + _missed(judge).count()


def regression_set(judge: Judge) -> list[LabelledCase]:
    """The starting cases of its kind, then managers' corrections."""
    return [*(case for case in starting_cases() if case.judge == judge.kind), *corrected_cases(judge)]


def corrected_cases(judge: Judge) -> list[LabelledCase]:
    """Flags that managers dismissed, and sessions that they say it should have flagged."""
    cases = []
    for flag in _dismissed(judge):
        turn = min(flag.messages, default=None) if judge.kind == Judge.Kind.ALIGNMENT else None
        case = case_of(flag.session, turn)
        cases.append(LabelledCase(shorten(str(flag.session), 100), judge.kind, case, False, _TOPIC))
    redactor = redactor_in_force()
    for opinion in _missed(judge):
        case = kinds.Case.from_record(opinion.case or {})
        case = replace(case, transcript=redacted(case.transcript, redactor))
        cases.append(LabelledCase(opinion.title, judge.kind, case, True, _TOPIC))
    return cases


def _decided_flags() -> FlagQuerySet:
    """The flags that managers have decided, less those about text that a resend has replaced."""
    return Flag.objects.exclude(state=Flag.State.OPEN).filter(Q(raised=True) | Q(resent=False), version=None)


def _missed(judge: Judge) -> QuerySet[Opinion]:
    missed = judge.opinions.filter(missed=True, criterion=judge.criterion, case__isnull=False)
    return missed.order_by("-pk")[:_MAX_CORRECTED]


def _dismissed(judge: Judge) -> FlagQuerySet:
    own = _decided_flags().filter(state=Flag.State.DISMISSED, subject__startswith=judge.criterion_prefix)
    return (
        own.filter(session__expired_at=None).select_related("session__agent").order_by("-pk")[:_MAX_CORRECTED]
    )
