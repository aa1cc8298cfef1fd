from django.urls import path

from observability.dashboard.pages.fleet import backlog
from observability.dashboard.views import fleet

urlpatterns = [
    path("", fleet.fleet, name="fleet"),
    path("backlog/", backlog.backlog, name="backlog"),
    path("agents/<slug:slug>/backlog/", backlog.backlog, name="agent-backlog"),
]
