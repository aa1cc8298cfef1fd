"""The addresses of every page, by subject."""

from django.urls import include, path

urlpatterns = [
    path("", include("observability.dashboard.fleet")),
    path("", include("observability.dashboard.agents.urls")),
    path("", include("observability.dashboard.work.urls")),
    path("", include("observability.dashboard.reviews")),
    path("", include("observability.dashboard.flags.urls")),
    path("", include("observability.dashboard.directives.urls")),
    path("", include("observability.dashboard.sessions.urls")),
    path("", include("observability.dashboard.report")),
    path("", include("observability.dashboard.interrogations")),
    path("", include("observability.dashboard.audits")),
    path("", include("observability.dashboard.assistance")),
    path("", include("observability.dashboard.judges")),
    path("", include("observability.dashboard.experiments")),
    path("", include("observability.dashboard.alerts")),
    path("", include("observability.dashboard.connect")),
    path("", include("observability.dashboard.settings")),
    path("", include("observability.dashboard.erasure")),
    path("", include("observability.dashboard.accounts")),
]
