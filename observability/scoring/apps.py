from importlib import import_module

from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "observability.scoring"

    def ready(self) -> None:
        import_module("observability.scoring.receivers")
