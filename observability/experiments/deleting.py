"""Deleting an experiment, with all that came of it."""

from django.db import transaction

from agents.models import Session
from agents.roster import lock_agents
from observability.experiments.models import Experiment


@transaction.atomic
def delete_experiment(experiment: Experiment) -> bool:
    """Its runs' transcripts and the questions about them go too. False, and nothing goes, if under way."""
    sessions = Session.objects.filter(run__experiment=experiment)
    lock_agents(sessions.values_list("agent", flat=True).distinct())
    if experiment.runs.with_work_left().exists():
        return False
    sessions.delete()
    experiment.delete()
    return True
