from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.module_loading import autodiscover_modules

from agents.database import close_failed_cursors


class ObservabilityConfig(AppConfig):
    name = "observability"

    def ready(self) -> None:
        connection_created.connect(close_failed_cursors)
        autodiscover_modules("receivers")
