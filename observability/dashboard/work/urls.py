from django.urls import path

from observability.dashboard.work import decisions, tools, views

urlpatterns = [
    path("agents/<slug:slug>/work/", views.work, name="work"),
    path("agents/<slug:slug>/tools/", tools.tools, name="tools"),
    path("tools/<int:pk>/role/", tools.change_role, name="tool-role"),
    path("work/<int:pk>/", views.kind, name="work-kind"),
    path("work/<int:pk>/ruling/", decisions.rule, name="rule"),
    path("work/<int:pk>/title/", decisions.rename_kind, name="rename-work"),
    path("outcomes/<int:pk>/move/", decisions.move_outcome, name="move-outcome"),
    path("rulings/<int:pk>/undo/", decisions.undo, name="undo-ruling"),
]
