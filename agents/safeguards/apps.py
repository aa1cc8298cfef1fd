from django.apps import AppConfig
from django.core.exceptions import ImproperlyConfigured

from agents.redaction.redactor import days_in_environment, kinds_in_environment


class SafeguardsConfig(AppConfig):
    name = "agents.safeguards"

    def ready(self) -> None:
        """Check the environment at startup, so that a mistake in it does not fail every request."""
        try:
            kinds_in_environment()
            days_in_environment()
        except ValueError as error:
            raise ImproperlyConfigured(str(error)) from None
