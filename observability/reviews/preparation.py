"""Computing a 1:1's findings from scores, and the rows of work that it lists by kind."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from agents.models import Agent, SessionQuerySet
from agents.work.descriptions import share_of_words
from directives.models import Directive, Ruling, WorkKind
from observability.analysis.flags import KINDS, SEVERITIES
from observability.results.comparisons import CURRENT_FOR, comparisons_during, worsening_in
from observability.results.measures import score_means
from observability.results.selections import Selection, joined
from observability.results.tallies import COVERAGE, FLAGS, SESSIONS, WORK, Row
from observability.results.targets import WEEK, WEEKS_OF_TREND, targets_of
from observability.results.totals import Totals, results_in
from observability.reviews.findings import (
    Behaviour,
    DirectiveProgress,
    Findings,
    FlagGroup,
    RareKind,
    WorkExample,
    WorkGroup,
)
from observability.reviews.models import Evidence
from observability.reviews.queries import causes_near
from observability.reviews.rules import rule_statuses
from observability.reviews.standings import MissionShare, concerns_among, discounts_of, standing_of
from observability.scoring.models import Breach, Flag, Placement, ScoreDetails, Work
from observability.scoring.query_plans import unindexed

EXAMPLES = 3
# More are read than shown, since some repeat each other word for word.
_SAMPLE = 12
_ENOUGH_FOR_A_TREND = 6
_NO_KIND = "Work scored by an earlier release"


MAX_GROUPS = 30
MAX_COMPARISONS = 8
_MISSION = ("outcomes", "served", "unmatched")


@dataclass
class WorkRows:
    """Some of an agent's sessions, and the kinds of work in them."""

    agent: Agent
    selection: Selection
    total: int
    """How many sessions those are."""
    before: Findings | None = None
    """The last 1:1, to tell trends by."""

    @cached_property
    def tallied(self) -> list[Row]:
        """By every key of `WORK`."""
        return self.selection.count(WORK, *WORK.keys)

    @cached_property
    def _kinds(self) -> dict[int | None, tuple[str, bool]]:
        """The title of each, and whether it is set apart."""
        rows = self.agent.work_kinds.values_list("pk", "title", "set_apart")
        found: dict[int | None, tuple[str, bool]] = {
            pk: (title or _NO_KIND, set_apart) for pk, title, set_apart in rows
        }
        return defaultdict(lambda: (_NO_KIND, False), found)

    @cached_property
    def _by_model(self) -> set[int]:
        answered = Placement.objects.filter(kind__agent=self.agent, by_model__has_key="sure")
        return set(answered.values_list("pk", flat=True))

    @cached_property
    def _lately(self) -> list[Row]:
        """In the later half of the sessions."""
        later = self.selection.between(self.selection.start_of(self.total // 2))
        return later.count(WORK, "status", "kind", "directive", only=["sessions"])

    def ranked(self, status: str, directive: int | None = None) -> list[Row]:
        """By kind, the commonest first. `directive` narrows matched work to that which serves it."""
        rows = joined(WORK, _among(self.tallied, status, directive), "kind")
        return sorted(rows, key=lambda row: (-row["sessions"], -row["last_at"].timestamp(), row["kind"] or 0))

    def groups(self, status: str, part: slice = slice(None), directive: int | None = None) -> list[WorkGroup]:
        if not (rows := self.ranked(status, directive)[part]):
            return []
        kinds, parts = [row["kind"] for row in rows], _among(self.tallied, status, directive)
        ruled = {row["kind"] for row in parts if row["ruling"]}
        by_model = {row["kind"] for row in parts if not row["ruling"] and row["placement"] in self._by_model}
        work = Work.objects.filter(status=status)
        samples = _newest_of_each_kind(
            work.filter(unindexed(Q(Exists(self.selection.sessions.filter(pk=OuterRef("session")))))),
            rows,
            directive,
        )
        breaches = Breach.objects.filter(pk__in=[row["last_breach"] for row in rows if row["last_breach"]])
        commands = dict(breaches.values_list("pk", "command"))
        rulings = Ruling.objects.filter(kind__in=kinds).latest_of_each_kind().select_related("directive")
        latest = {ruling.kind_id: ruling for ruling in rulings}
        returned = self._returned(kinds)
        return [
            WorkGroup(
                about=":".join(str(one) for one in (status, row["kind"] or 0, directive) if one is not None),
                kind=row["kind"],
                title=self._kinds[row["kind"]][0],
                sessions=row["sessions"],
                first_at=row["first_at"],
                last_at=row["last_at"],
                examples=_examples(samples[row["kind"]]),
                requested=row["asked"],
                unrequested=row["unasked"],
                by_model=row["kind"] in by_model,
                **results_in(row).model_dump(),
                set_apart=self._kinds[row["kind"]][1],
                trend="back since the last 1:1"
                if row["kind"] in returned
                else self._trend(row, status, directive),
                listed_before=bool(self._listed_before(row["kind"], self._kinds[row["kind"]][0])),
                forbidden=row["forbidden"],
                forbidden_by=commands.get(row["last_breach"], ""),
                **(
                    _likeliest(samples[row["kind"]][0])
                    if status in (Work.Status.UNSURE, Work.Status.UNMATCHED)
                    else {}
                ),
                **_as_ruled(latest.get(row["kind"]), applies=row["kind"] in ruled),
            )
            for row in rows
            if samples[row["kind"]]  # Or it has changed since it was counted.
        ]

    def rarer(self, status: str, after: int) -> list[RareKind]:
        """Those that follow so many of `groups`."""
        return [
            RareKind(kind=row["kind"], title=self._kinds[row["kind"]][0], sessions=row["sessions"])
            for row in self.ranked(status)[after:]
        ]

    def _listed_before(self, kind: int, title: str = "") -> WorkGroup | None:
        """The kind's row in the last 1:1. One of version 1 knew its work by title alone."""
        listed = self.before.listed_work if self.before else []
        return next((one for one in listed if (one.kind == kind if one.kind else one.title == title)), None)

    def _returned(self, kinds: Collection[int]) -> set[int]:
        """The kinds that the last 1:1 did not list, and an earlier one did."""
        absent = [kind for kind in kinds if self.before and not self._listed_before(kind)]
        names = {f"{status}:{kind}": kind for kind in absent for status in Work.Status.values}
        earlier = Evidence.objects.filter(review__agent=self.agent, about__in=names)
        return {names[about] for about in earlier.values_list("about", flat=True).distinct()}

    def _trend(self, row: Row, status: str, directive: int | None) -> str:
        """Against the last 1:1 or, with none, the later half of these sessions against the earlier."""
        sessions, kind = row["sessions"], row["kind"]
        if self.before:
            if (last_time := self._listed_before(kind, self._kinds[kind][0])) is None:
                return "new since the last 1:1"
            now, then = sessions / self.total, last_time.sessions / self.before.sessions
        elif sessions < _ENOUGH_FOR_A_TREND:
            return ""
        else:
            lately = sum(
                one["sessions"] for one in _among(self._lately, status, directive) if one["kind"] == kind
            )
            if lately == sessions < self.total:
                return "new"
            now, then = lately, sessions - lately
        return "rising" if now > 1.5 * then else "falling" if then > 1.5 * now else "steady"


def _among(rows: list[Row], status: str, directive: int | None) -> list[Row]:
    return [row for row in rows if row["status"] == status and directive in (None, row["directive"])]


def kinds_to_confirm(selection: Selection) -> Counter[int]:
    """By agent."""
    rows = selection.count(WORK, "agent", "kind", only=["sessions"], where=Q(status=Work.Status.UNSURE))
    return Counter(row["agent"] for row in rows if row["kind"])


def _newest_of_each_kind(
    work: QuerySet[Work], rows: list[Row], directive: int | None
) -> dict[int | None, list[Work]]:
    """First how far back each kind's sample goes, so that no more of it is read."""
    own = work.filter(kind=OuterRef("pk"), started_at__lte=max(row["last_at"] for row in rows))
    oldest = own.order_by("-started_at").values("started_at")[_SAMPLE - 1 : _SAMPLE]
    common = WorkKind.objects.filter(pk__in=[row["kind"] for row in rows if row["outcomes"] > _SAMPLE])
    since, spans = dict(common.values_list("pk", Subquery(oldest))), []
    for row in rows:
        first = since.get(row["kind"])
        first = first if first and first <= row["last_at"] else row["first_at"]
        spans.append(Q(kind=row["kind"], started_at__range=(first, row["last_at"])))
    work = work.filter(Q(*spans, _connector=Q.OR))
    work = work.filter(unindexed(directive=directive)) if directive else work
    pks = defaultdict(list)
    for pk, kind in work.order_by("-started_at", "pk").values_list("pk", "kind"):
        pks[kind].append(pk)
    sample = Work.objects.filter(pk__in=[pk for own in pks.values() for pk in own[:_SAMPLE]])
    found: dict[int | None, list[Work]] = defaultdict(list)
    for piece in sample.select_related("directive").order_by("-started_at", "pk"):
        found[piece.kind_id].append(piece)
    return found


def _examples(sample: list[Work]) -> list[WorkExample]:
    sessions = {piece.text: piece.session_id for piece in reversed(sample)}
    newest, *others = dict.fromkeys(piece.text for piece in sample)
    # The least like it come first, so that a kind which mixes two things shows both.
    texts = [newest, *sorted(others, key=lambda text: share_of_words(text, [newest]))]
    return [WorkExample(session=sessions[text], text=text) for text in texts[:EXAMPLES]]


def _likeliest(work: Work) -> dict[str, Any]:
    if work.directive is None:
        return {}
    return {
        "nearest": work.directive.command,
        "nearest_pk": work.directive.pk,
        "is_likely": bool(work.matches),
    }


def _as_ruled(ruling: Ruling | None, *, applies: bool) -> dict[str, Any]:
    if ruling is None:
        return {}
    if not applies:
        return {"latest_ruling": ruling.pk, "lapsed": ruling.directive.command if ruling.directive else ""}
    stop = ruling.pk if ruling.choice == Ruling.Choice.STOP else None
    return {"latest_ruling": ruling.pk, "ruled_by": ruling.author, "ruling": stop}


def open_sessions(agent: Agent, received_by: datetime | None = None) -> Selection:
    return Selection([agent.pk], unreviewed=True, received_by=received_by)


def prepare_findings(agent: Agent, selection: Selection) -> Findings:
    totals = selection.total(SESSIONS)
    span = {name: totals[name] for name in ("sessions", "first_at", "last_at")}
    whole, last_week = MissionShare(*(totals[name] for name in _MISSION)), MissionShare()
    if span["sessions"] and span["last_at"] - span["first_at"] > WEEK + timedelta(days=1):
        recent = selection.between(span["last_at"] - WEEK + timedelta.resolution)
        last_week = MissionShare(*recent.total(SESSIONS, *_MISSION).values())
    behaviour = _behaviour(selection.sessions) if span["sessions"] else Behaviour()
    empty = totals["empty"]
    alarms = totals["first_alarm"], totals["last_alarm"]
    previous = agent.reviews.completed().first()
    before = previous.frozen_findings if previous else None
    rows = WorkRows(agent, selection, span["sessions"], before)
    unmatched, unsure, unassessed = (
        rows.groups(status, slice(MAX_GROUPS + 1)) if totals[count] else []
        for status, count in (
            (Work.Status.UNMATCHED, "unmatched"),
            (Work.Status.UNSURE, "unsure"),
            (Work.Status.UNASSESSED, "unassessed"),
        )
    )
    listed = {"unmatched": unmatched, "unsure": unsure, "unassessed": unassessed}
    tallied = selection.count(FLAGS, "agent", "kind", "standing")
    upheld = [row for row in tallied if row["standing"] in (Flag.State.OPEN, Flag.State.CONFIRMED)]
    flags = _flag_groups(upheld, [row for row in tallied if row["standing"] == "resent"])
    discounts = discounts_of(Agent.objects.filter(pk=agent.pk))
    causes = causes_near(agent, behaviour.since) if behaviour.since else []
    compared, last_at = [], span["last_at"]
    if last_at:
        compared = comparisons_during([agent.pk], span["first_at"], last_at + timedelta.resolution)[agent.pk]
    current = [one for one in compared if one.end > last_at - WEEK or one.at > last_at - CURRENT_FOR]
    targets = list(targets_of([agent.pk], weeks=WEEKS_OF_TREND).values())
    standing = standing_of(
        sessions=span["sessions"],
        assigned=agent.directives.assigning_work().exists(),
        # Weeks of good work must not hide a bad last one.
        mission=last_week if last_week.is_low and not whole.is_low else whole,
        drift_level=behaviour.level_that_counts,
        concerns=concerns_among(selection, upheld, discounts, lambda _: span["sessions"]).get(agent.pk, []),
        discounted={one.kind for one in discounts},
        empty_sessions=empty,
        to_confirm=bool(unsure),
        worsening=worsening_in(current),
        targets=targets,
    )
    return Findings(
        **span,
        standing=standing,
        on_mission=whole.share,
        on_mission_last_week=last_week.share,
        on_mission_before=before.on_mission if before else None,
        previous_at=previous.completed_at if previous else None,
        scored_sessions=totals["scored"],
        empty_sessions=empty,
        ended_alarm=alarms if all(alarms) and not behaviour.alarm else None,
        unassessed_sessions=totals["unassessed"],
        unmatched_sessions=whole.unmatched_sessions,
        unmatched=unmatched[:MAX_GROUPS],
        more_unmatched=len(unmatched) > MAX_GROUPS,
        unassessed=unassessed[:MAX_GROUPS],
        unsure=unsure[:MAX_GROUPS],
        unsure_sessions=totals["unsure"],
        more_unsure=len(unsure) > MAX_GROUPS,
        rarer={status: rows.rarer(status, MAX_GROUPS) for status in listed if listed[status][MAX_GROUPS:]},
        directives=_directive_progress(
            agent, selection, span["last_at"], previous.completed_at if previous else None
        ),
        behaviour=behaviour,
        causes=causes,
        flags=flags,
        discounts=discounts,
        totals=Totals.among(totals),
        scores=score_means(selection),
        targets=targets,
        comparisons=compared[:MAX_COMPARISONS],
    )


def _behaviour(sessions: SessionQuerySet) -> Behaviour:
    latest = sessions.filter(score__drift_score__isnull=False).newest_first()
    drift = ScoreDetails.objects.filter(score=latest.values("pk")[:1]).values_list("drift", flat=True).first()
    return Behaviour.model_validate(drift or {})


def _directive_progress(
    agent: Agent, selection: Selection, last_at: datetime | None, since: datetime | None
) -> list[DirectiveProgress]:
    covered = selection.count(COVERAGE, "directive", only=("sessions", "last_at", "cost"))
    worked = {row["directive"]: (row["sessions"], row["last_at"], row["cost"]) for row in covered}
    assigning = set(agent.directives.assigning_work().values_list("pk", flat=True))
    progress, directives = [], list(agent.directives.exclude(kind=Directive.Kind.TARGET).order_by("pk"))
    checks = rule_statuses(directives, selection, since)
    for directive in directives:
        count, last, cost = worked.get(directive.pk, (0, None, None))
        check = checks.get(directive.pk)
        broken = check.broken if check else 0
        if directive.state == Directive.State.ACTIVE or count or broken or (check and check.blocked):
            progress.append(
                DirectiveProgress(
                    **directive.terms.model_dump(),
                    about=directive.about,
                    pk=directive.pk,
                    sessions=count,
                    last_worked_at=last,
                    idle=directive.pk in assigning and is_idle(directive, last, last_at),
                    overdue=directive.overdue,
                    cost_usd=cost,
                    broken=broken,
                    broken_as=check.broken_as if check else [],
                    check=check,
                )
            )
    return sorted(progress, key=lambda row: (row.kind != "do", -row.sessions, -row.broken))


def is_idle(directive: Directive, worked_at: datetime | None, last_at: datetime | None) -> bool:
    """Whether a directive has had no work lately, not even to confirm, though the agent has had sessions."""
    if last_at is None or (directive.starts_at or last_at) > last_at:
        return False
    if worked_at and last_at - worked_at <= WEEK:
        return False
    # The latest work may be in a session that an earlier 1:1 holds.
    lately, own = Selection([directive.agent_id], last_at - WEEK), Q(directive=directive.pk)
    if lately.total(COVERAGE, "sessions", where=own)["sessions"]:
        return False
    likely = Work.objects.filter(own, kind__agent=directive.agent_id, status=Work.Status.UNSURE)
    return not likely.filter(started_at__gte=lately.start).exclude(matches=[]).exists()


def _flag_groups(upheld: list[Row], resent: list[Row]) -> list[FlagGroup]:
    """With those that were resent away, so that an agent cannot clear its record unnoticed."""
    rows = sorted(
        upheld, key=lambda row: (-row["worst"], row["standing"] != "open", -row["flags"], row["kind"])
    )
    rows += sorted(resent, key=lambda row: row["kind"])
    reasons = dict(Flag.objects.filter(pk__in=[row["newest"] for row in rows]).values_list("pk", "reason"))
    return [
        FlagGroup(
            **row,
            state=row["standing"],
            about=f"{row['standing']}:{row['kind']}",
            title=KINDS[row["kind"]].title,
            severity=SEVERITIES[row["worst"]],
            example=reasons.get(row["newest"], ""),
        )
        for row in rows
    ]
