from django.urls import path

from observability.dashboard.flags import views

urlpatterns = [
    path("flags/", views.flags, name="flags"),
    path("flags/cases/", views.flag_cases, name="flag-cases"),
    path("flags/first/", views.first, name="first-flag"),
    path("flags/decide/", views.decide_row, name="decide-row"),
    path("flags/decisions/<int:pk>/undo/", views.undo, name="undo-triage"),
    path("flags/<int:pk>/", views.flag, name="flag"),
    path("flags/<int:pk>/note/", views.note, name="flag-note"),
    path("flags/<int:pk>/decide/", views.decide, name="decide-flag"),
    path("sessions/<int:pk>/steps/<int:number>/flag/", views.flag_by_hand, name="flag-by-hand"),
]
