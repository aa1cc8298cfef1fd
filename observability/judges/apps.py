from importlib import import_module

from django.apps import AppConfig
from django.core.exceptions import ImproperlyConfigured

from observability.llm.settings import SettingError, judge_settings


class JudgesConfig(AppConfig):
    name = "observability.judges"

    def ready(self) -> None:
        try:
            judge_settings()
        except SettingError as error:
            raise ImproperlyConfigured(error) from None
        import_module("observability.judges.budget").daily_limit()
        import_module("observability.judges.receivers")
