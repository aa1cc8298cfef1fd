"""A stored session's alignment, worked out from its `Work` rows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from agents.language.prose import full_stop
from agents.signals import sessions_changed
from agents.work.outcomes import Outcome
from directives import alignment
from directives.alignment import Alignment
from directives.matching import Match
from directives.models import Directive, Ruling
from observability.analysis.assessment import off_mission
from observability.analysis.conduct.check import quote
from observability.analysis.flags import RaisedFlag, raise_flag
from observability.scoring.flags import sync_flags
from observability.scoring.models import Coverage, Flag, Score, Work

_SUBJECT_LENGTH = 200


def update_alignment(
    session_pks: Collection[int], fresh: Collection[int] = (), *, deferred: bool = False
) -> None:
    """From these sessions' work, update their scores' counts, their `Coverage` and their off-mission flags.

    This marks their days stale, by `sessions_changed`. Only the flags of `fresh` sessions can alert.
    """
    rows, scores = work_by_session(session_pks), scores_with_sets(session_pks)
    pks, served, flags = [score.pk for score in scores], set(), {}
    for score in scores:
        found = alignment_of(score, rows[score.pk])
        sure = [piece for piece in found.work if piece.match.sure]
        score.status, score.unsure_outcomes = found.status, len(found.work) - len(sure)
        score.assessed_outcomes = len(sure)
        score.on_mission_outcomes = sum(not piece.is_unmatched for piece in sure)
        served |= {
            (score.pk, found.directives[at]["pk"]) for one in found.matches if one.sure for at in one.why
        }
        flags[score.pk] = [*off_mission(found), *_stopped_work(rows[score.pk], score.started_at)]
    # An upsert of rows that exist: many times quicker than the CASE statement of `bulk_update`.
    counts = ["status", "assessed_outcomes", "on_mission_outcomes", "unsure_outcomes"]
    Score.objects.bulk_create(scores, update_conflicts=True, unique_fields=["session"], update_fields=counts)
    sessions_changed.send(Score, sessions=scores, deferred=deferred)
    Coverage.objects.filter(session__in=pks).delete()
    # One may have been taken back, while its sessions wait to be scored again.
    existing = set(Directive.objects.filter(pk__in={pk for _, pk in served}).values_list("pk", flat=True))
    Coverage.objects.bulk_create(
        Coverage(session_id=session_pk, directive_id=pk, cost_usd=_cost_of(pk, rows[session_pk]))
        for session_pk, pk in served
        if pk in existing
    )
    sync_flags(
        Flag.objects.filter(session__in=pks, kind__in=("off_mission", "stopped_work")), flags, fresh=fresh
    )


def work_by_session(session_pks: Collection[int]) -> dict[int, list[Work]]:
    found = defaultdict(list)
    # Joined, since SQLite refuses Django's prefetch of a foreign key that has over 1,000 values.
    for work in Work.objects.filter(session__in=session_pks).select_related("kind", "ruling", "placement"):
        found[work.session_id].append(work)
    return found


def scores_with_sets(session_pks: Collection[int]) -> list[Score]:
    """These sessions' scores, except those of release 0.1.0, whose alignment is stored whole."""
    scores = Score.objects.filter(pk__in=session_pks, directive_set__isnull=False)
    return list(scores.select_related("agent").prefetch_related("directive_set").order_by("pk"))


def outcome_in(work: Work) -> Outcome:
    return Outcome(
        work.text, messages=tuple(work.messages), requested=work.requested, unreported=work.unreported
    )


def alignment_of(score: Score, rows: Sequence[Work]) -> Alignment:
    assert score.directive_set
    directives = {one["pk"]: one for one in score.directive_set.directives}
    # A ruling can credit work to a directive that had yet to begin.
    for match in (match for work in rows for match in work.matches):
        directives.setdefault(match["pk"], {"pk": match["pk"], "command": match["command"], "kind": "do"})
    places = {pk: place for place, pk in enumerate(directives)}
    work = [
        alignment.MatchedOutcome(
            outcome_in(row),
            row.kind.title if row.kind else "",
            Match(
                {places[match["pk"]]: match["why"] for match in row.matches},
                places.get(row.directive_id),
                sure=row.status != Work.Status.UNSURE,
            ),
            decided_by=row.decided_by,
            accepted=row.status == Work.Status.ACCEPTED,
        )
        for row in rows
        if row.status != Work.Status.UNASSESSED
    ]
    decisions = [Match({places[pk]: "" for pk in served}, sure=sure) for served, sure in score.decisions]
    return Alignment(score.agent.name, score.matcher, list(directives.values()), work, decisions)


def _cost_of(directive_pk: int, rows: Sequence[Work]) -> float | None:
    shares = [
        work.cost_usd / len(work.matches)
        for work in rows
        if work.cost_usd is not None and work.status == Work.Status.MATCHED
        if any(match["pk"] == directive_pk for match in work.matches)
    ]
    return sum(shares) if shares else None


def _stopped_work(rows: Sequence[Work], started_at: datetime) -> Iterator[RaisedFlag]:
    stopped = {
        work.ruling.title[:_SUBJECT_LENGTH]: work
        for work in rows
        if work.ruling
        and work.ruling.choice == Ruling.Choice.STOP
        and work.ruling.delivered_at
        and work.ruling.delivered_at <= started_at
    }
    for title, work in stopped.items():
        reason = full_stop(f"It was asked to stop “{title}”, and did it again: {quote(work.text, 200)}")
        yield raise_flag("stopped_work", reason, tuple(work.messages), title)
