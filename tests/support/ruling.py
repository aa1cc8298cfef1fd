"""Ruling on kinds of work as a manager does, on the pages."""

from directives.models import Ruling
from observability.reviews.rulings import latest_ruling
from observability.scoring.models import Work


def kind_of(stored):
    return Work.objects.filter(session=stored).earliest("pk").kind


def rule(manager, stored, **choice):
    """On the kind of this session's first outcome. Returns the page that follows."""
    kind = kind_of(stored)
    seen = getattr(latest_ruling(kind), "pk", "")
    return manager.post(f"/work/{kind.pk}/ruling/", {"seen": seen, **choice}, follow=True)


def undo(manager):
    manager.post(f"/rulings/{Ruling.objects.in_force().first().pk}/undo/")


def statuses(*sessions):
    return [work.status for one in sessions for work in Work.objects.filter(session=one)]
