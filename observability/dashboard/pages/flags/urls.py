from django.urls import path

from observability.dashboard.pages.flags import triage, views

urlpatterns = [
    path("flags/", views.flags, name="flags"),
    path("flags/cases/", views.flag_cases, name="flag-cases"),
    path("flags/first/", triage.first, name="first-flag"),
    path("flags/decide/", triage.decide_row, name="decide-row"),
    path("flags/decisions/<int:pk>/undo/", triage.undo, name="undo-triage"),
    path("flags/<int:pk>/", triage.flag, name="flag"),
    path("flags/<int:pk>/note/", triage.note, name="flag-note"),
    path("flags/<int:pk>/decide/", triage.decide, name="decide-flag"),
    path("sessions/<int:pk>/steps/<int:number>/flag/", triage.flag_by_hand, name="flag-by-hand"),
]
