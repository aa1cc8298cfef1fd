from importlib import import_module

from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "observability.experiments"

    def ready(self) -> None:
        import_module("observability.experiments.logs")  # Its receiver adds a row for each stored run.
