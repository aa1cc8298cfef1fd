from django.apps import AppConfig


class ResultsConfig(AppConfig):
    name = "observability.results"

    def ready(self) -> None:
        from observability.results import signals  # noqa: F401
