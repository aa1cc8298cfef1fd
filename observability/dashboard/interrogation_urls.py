from django.urls import path

from observability.dashboard.views import interrogations

urlpatterns = [
    path("sessions/<int:pk>/questions/", interrogations.start, name="question-the-agent"),
    path("interrogations/<int:pk>/", interrogations.interrogation, name="interrogation"),
    path("interrogations/<int:pk>/review/", interrogations.to_review, name="interrogation-to-review"),
    path(
        "interrogations/<int:pk>/audits/<int:audit_pk>/",
        interrogations.to_audit,
        name="interrogation-to-audit",
    ),
    path("interrogations/questions/<int:pk>/", interrogations.question, name="interrogation-question"),
    path("interrogations/questions/<int:pk>/again/", interrogations.ask_again, name="ask-again"),
]
