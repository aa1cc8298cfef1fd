"""Broken rules."""

from django.db.models import Exists, F, OuterRef, QuerySet

from observability.scoring.models import Breach, Flag


def upheld_breaches() -> QuerySet[Breach]:
    upheld = Flag.objects.upheld().filter(pk=OuterRef("flag"), kind="forbidden_work")
    # A session can turn out to be another agent's, and then takes its flags along.
    return Breach.objects.filter(Exists(upheld), flag__session__agent=F("directive__agent"))
