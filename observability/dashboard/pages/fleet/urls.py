from django.urls import path

from observability.dashboard.pages.fleet import backlog, views

urlpatterns = [
    path("", views.fleet, name="fleet"),
    path("backlog/", backlog.backlog, name="backlog"),
    path("agents/<slug:slug>/backlog/", backlog.backlog, name="agent-backlog"),
]
