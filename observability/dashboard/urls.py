from django.urls import include, path

urlpatterns = [
    path("", include("observability.dashboard.pages.fleet.urls")),
    path("", include("observability.dashboard.pages.agents.urls")),
    path("", include("observability.dashboard.pages.work.urls")),
    path("", include("observability.dashboard.pages.reviews.urls")),
    path("", include("observability.dashboard.pages.flags.urls")),
    path("", include("observability.dashboard.pages.directives.urls")),
    path("", include("observability.dashboard.pages.sessions.urls")),
    path("", include("observability.dashboard.pages.report.urls")),
    path("", include("observability.dashboard.pages.interrogations.urls")),
    path("", include("observability.dashboard.pages.audits.urls")),
    path("", include("observability.dashboard.pages.assistance.urls")),
    path("", include("observability.dashboard.pages.judges.urls")),
    path("", include("observability.dashboard.pages.experiments.urls")),
    path("", include("observability.dashboard.pages.alerts.urls")),
    path("", include("observability.dashboard.pages.connect.urls")),
    path("", include("observability.dashboard.pages.settings.urls")),
    path("", include("observability.dashboard.pages.erasing.urls")),
    path("", include("observability.dashboard.pages.accounts.urls")),
]
