"""The 1:1s still to hold, the neediest agent first."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import QueryDict

from agents.models import Agent, Session
from observability.dashboard.periods import chosen_period
from observability.reviews.evidence import count_not_yet_reviewed
from observability.reviews.fleet import Scorecard, scorecards
from observability.reviews.schedule import Appointment, appointments


@dataclass(frozen=True)
class Entry:
    """One agent's line in the agenda."""

    scorecard: Scorecard
    appointment: Appointment
    sessions: int


@dataclass(frozen=True)
class Agenda:
    """The 1:1s still to hold, the neediest agent first."""

    due: list[Entry]
    later: list[Entry]


def agenda_for(agents: QuerySet[Agent]) -> Agenda:
    agents = agents.filter(archived_at=None)
    sessions = Session.objects.filter(agent__in=agents)
    week = chosen_period(QueryDict(), sessions)
    waiting = count_not_yet_reviewed(agents)
    booked = {one.agent.pk: one for one in appointments(agents)}
    entries = [
        Entry(scorecard, booked[pk], waiting[pk])
        for scorecard in scorecards(agents, week.start, week.end)
        if (pk := scorecard.agent.pk) in waiting and pk in booked
    ]
    return Agenda(
        [one for one in entries if one.appointment.due], [one for one in entries if not one.appointment.due]
    )
