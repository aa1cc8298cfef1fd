from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class ObservabilityConfig(AppConfig):
    name = "observability"

    def ready(self) -> None:
        autodiscover_modules("receivers")
