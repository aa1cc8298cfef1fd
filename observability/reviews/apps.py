from importlib import import_module

from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "observability.reviews"

    def ready(self) -> None:
        import_module("observability.reviews.receivers")
