"""Every address that the page benchmark opens: each route, its filters, and some searches."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from random import Random

from django.db.models import Count, Model, QuerySet
from django.urls import URLPattern, URLResolver, get_resolver
from django.utils import timezone

from agents.intake import receive_sessions
from agents.models import Agent, Session, Version
from agents.readers.native import read_session
from benchmarks import scale_fleet
from directives.models import Directive, WorkKind
from observability.accounts.activity import SYSTEM
from observability.accounts.models import User
from observability.audits.actions import mark_fix, open_audit, save_cause
from observability.audits.models import Audit, RootCause
from observability.demo.cast import PastInterrogation, ScriptedAnswer
from observability.demo.experiment import stage_experiment
from observability.demo.seed import stage_interrogation
from observability.experiments.models import Experiment
from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.judges.models import Judge, Trial
from observability.reviews.actions import complete_review
from observability.reviews.follow_ups import add_follow_up
from observability.reviews.models import Review
from observability.scoring.models import Flag, Preview

BUSIEST, REVIEWED, USUAL = (scale_fleet.name_of(number) for number in (0, 1, 51))
LONG_STEPS, SHORT_STEPS = 6000, 100
SEARCHES = [
    "r123456",
    "the",
    "re",
    "a",
    "refunded+damaged+lamp",
    "permission+denied",
    "this+is+for+us",
    "nowhere",
]

_OWN = Directive.objects.filter(agent__name=BUSIEST)
COMMONEST_KINDS = WorkKind.objects.filter(agent__name=BUSIEST).alias(size=Count("work")).order_by("-size")
# The first row of the longest of these that a route begins with.
_ROWS: Mapping[str, QuerySet[Model]] = {
    "sessions/<int:pk>": Session.objects.filter(agent__name=BUSIEST).order_by("-pk"),
    "flags/<int:pk>": Flag.objects.filter(session__agent__name=BUSIEST).order_by("-pk"),
    "work/<int:pk>": COMMONEST_KINDS,
    "directives/<int:pk>": _OWN,
    "directives/<int:pk>/rule/": _OWN.filter(kind=Directive.Kind.AVOID),
    "directives/<int:pk>/rubric/": _OWN.filter(kind=Directive.Kind.AVOID),
    "directives/<int:pk>/blocked/": _OWN.filter(kind=Directive.Kind.AVOID),
    "directives/<int:pk>/target/": _OWN.filter(kind=Directive.Kind.TARGET),
    "directives/previews/<int:pk>": Preview.objects.all(),
    "reviews/<int:pk>": Review.objects.completed(),
    "audits/<int:pk>": Audit.objects.all(),
    "judges/<int:pk>": Judge.objects.all(),
    "judges/trials/<int:pk>": Trial.objects.all(),
    "experiments/<int:pk>": Experiment.objects.all(),
    "interrogations/<int:pk>": Interrogation.objects.all(),
    "interrogations/questions/<int:pk>": ReplayQuestion.objects.all(),
    "settings/people/<int:pk>": User.objects.all(),
}
_FILTERS = {
    "/": ["days=30", "days=90"],
    f"/agents/{BUSIEST}/work/": ["days=7", "days=90"],
    "/sessions/": [
        *(f"show={which}" for which in ("unmatched", "flagged", "failed")),
        "page=1500",
        "ending=done",
        f"agent={BUSIEST}",
        f"agent={BUSIEST}&review=open&about=unmatched",
    ],
    "/flags/": ["state=all", f"agent={BUSIEST}&review=open"],
    "/flags/cases/": [f"agent={BUSIEST}&kind=loop", f"agent={BUSIEST}&kind=off_mission"],
    "/api/v1/sessions": [f"agent={BUSIEST}", f"agent={USUAL}", "flagged=true", "flagged=false", "id=long"],
    "/api/v1/flags": [f"agent={BUSIEST}", "state=dismissed"],
}


def add_long_sessions() -> None:
    now = timezone.now()
    for name, steps in (("long", LONG_STEPS), ("short", SHORT_STEPS)):
        if not Session.objects.filter(external_id=name).exists():
            # The short one is sent twice, which leaves an earlier version to open.
            for seed in range(1 if steps == LONG_STEPS else 2):
                record = scale_fleet.session(Random(seed), 2, now, steps=steps)
                receive_sessions([read_session(record | {"id": name})])


def add_managers_work() -> None:
    """A completed 1:1, an audit, follow-ups and the like. The busiest agent stays unreviewed."""
    if Audit.objects.exists():
        return
    now, busiest = timezone.now(), Agent.objects.get(name=BUSIEST)
    complete_review(Agent.objects.get(name=REVIEWED), by=SYSTEM, seen_at=now)
    audit = open_audit(busiest, ["flagged:loop"], Session.objects.all(), by=SYSTEM)
    cause = RootCause(audit=audit, title="A tool keeps refusing", symptom="flagged:loop")
    save_cause(cause, audit.evidence.all(), by=SYSTEM)
    mark_fix(cause, RootCause.State.APPLIED, by=SYSTEM)
    for agent in Agent.objects.order_by("pk")[:20]:
        add_follow_up(
            agent, text="Stop looping", owner=None, due_on=now.date(), about="flagged:loop", by=SYSTEM
        )
        agent.follow_ups.update(delivered_at=now - timedelta(days=7))
    stage_experiment("benchmark", now)
    stage_interrogation(
        PastInterrogation(flag="loop", asked=[ScriptedAnswer(question="Why?", answer="It failed.")]),
        busiest,
        User(username="benchmark"),
    )
    Trial.objects.create(purpose=Trial.Purpose.RECENT, judge=Judge.objects.first())
    Preview.objects.create(drafts=[])


def _routes(patterns: Sequence[URLPattern | URLResolver], prefix: str = "/") -> Iterator[str]:
    for one in patterns:
        route = prefix + str(one.pattern)
        yield from _routes(one.url_patterns, route) if isinstance(one, URLResolver) else [route]


def _filled(route: str, version: Version) -> list[str]:
    """With the busiest agent and a usual one. With no row for it, it can only say that it takes no GET."""
    if "<str:signature>" in route:  # A link that signs in.
        return []
    route = route.replace("<int:session_pk>/versions/<int:pk>", f"{version.session_id}/versions/{version.pk}")
    route = route.replace("<int:agent_pk>/<int:after>", f"{version.session.agent_id}/{version.session_id}")
    if "<slug:slug>" in route:
        return [route.replace("<slug:slug>", slug) for slug in (BUSIEST, USUAL)]
    subjects = [one for one in _ROWS if route.removeprefix("/api/v1").startswith(f"/{one}")]
    if subjects and (row := _ROWS[max(subjects, key=len)].first()):
        route = route.replace("<int:pk>", str(row.pk)).replace("<int:number>", "1")
    return [re.sub("<.*?>", "0", route)]


def pages() -> list[str]:
    """Those that only take a POST, too: the benchmark drops them when they say so."""
    routes = dict.fromkeys(_routes(get_resolver().url_patterns))
    version = Version.objects.earliest("pk")
    found = [address for route in routes for address in _filled(route, version)]
    found += [f"{path}?{query}" for path, queries in _FILTERS.items() for query in queries]
    return [*found, f"/api/v1/briefing?agent={BUSIEST}"]


def searches() -> list[str]:
    return [f"{path}?q={words}" for path in ("/sessions/", "/api/v1/sessions") for words in SEARCHES]


def long_and_short() -> list[str]:
    """The short one fills a page of transcript too."""
    long, short = (Session.objects.get(external_id=name).get_absolute_url() for name in ("long", "short"))
    return [short, long, f"{long}?page=200"]
