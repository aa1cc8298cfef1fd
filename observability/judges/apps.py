from importlib import import_module

from django.apps import AppConfig


class JudgesConfig(AppConfig):
    name = "observability.judges"

    def ready(self) -> None:
        import_module("observability.judges.receivers")
