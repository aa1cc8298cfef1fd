from django.apps import AppConfig
from django.db.backends.signals import connection_created

from observability.privacy.leftovers import overwrite_what_is_deleted


class PrivacyConfig(AppConfig):
    name = "observability.privacy"

    def ready(self) -> None:
        connection_created.connect(overwrite_what_is_deleted)
