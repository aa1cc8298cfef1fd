from importlib import import_module

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from observability.scoring.query_plans import tune_planner


class ScoringConfig(AppConfig):
    name = "observability.scoring"

    def ready(self) -> None:
        import_module("observability.scoring.receivers")
        connection_created.connect(tune_planner)
