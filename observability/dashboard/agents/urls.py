from django.urls import path

from observability.dashboard.agents import views

urlpatterns = [
    path("agents/<slug:slug>/", views.agent, name="agent"),
    path("agents/<slug:slug>/checks/", views.checks, name="agent-checks"),
    path("agents/<slug:slug>/new-normal/", views.new_normal, name="new-normal"),
    path("agents/<slug:slug>/edit/", views.edit_agent, name="edit-agent"),
    path("agents/<slug:slug>/merge/", views.merge, name="merge-agent"),
    path("agents/<slug:slug>/archive/", views.archive, name="archive-agent"),
    path("scores/direction/", views.score_direction, name="score-direction"),
]
