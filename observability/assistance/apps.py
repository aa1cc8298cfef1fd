from django.apps import AppConfig


class AssistanceConfig(AppConfig):
    name = "observability.assistance"

    def ready(self) -> None:
        from agents.spans.assembly import BOOKKEEPING
        from observability.assistance.models import Exchange

        BOOKKEEPING.add(Exchange)
