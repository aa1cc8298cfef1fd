from importlib import import_module

from django.apps import AppConfig


class AlertsConfig(AppConfig):
    name = "observability.alerts"

    def ready(self) -> None:
        import_module("observability.alerts.receivers")
