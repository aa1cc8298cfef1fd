from importlib import import_module

from django.apps import AppConfig


class InterrogationsConfig(AppConfig):
    name = "observability.interrogations"

    def ready(self) -> None:
        import_module("observability.interrogations.receivers")
