from importlib import import_module

from django.apps import AppConfig


class SpansConfig(AppConfig):
    name = "agents.spans"

    def ready(self) -> None:
        import_module("agents.spans.bundles")
