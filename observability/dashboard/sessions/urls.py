from django.urls import path

from observability.dashboard.sessions import results, views

urlpatterns = [
    path("sessions/", views.sessions, name="sessions"),
    path("sessions/<int:pk>/", views.session, name="session"),
    path("sessions/<int:session_pk>/versions/<int:pk>/", views.version, name="session-version"),
    path("sessions/<int:pk>/ending/", results.correct, name="correct-session"),
    path("sessions/<int:pk>/retry/", views.retry, name="retry-session"),
    path("sessions/<int:pk>/steps/<int:number>/", views.step, name="step"),
    path("sessions/<int:pk>/steps/<int:number>/text/", views.step_text, name="step-text"),
]
