from django.urls import path

from observability.dashboard.pages.interrogations import views

urlpatterns = [
    path("sessions/<int:pk>/questions/", views.start, name="question-the-agent"),
    path("interrogations/<int:pk>/", views.interrogation, name="interrogation"),
    path("interrogations/<int:pk>/review/", views.to_review, name="interrogation-to-review"),
    path(
        "interrogations/<int:pk>/audits/<int:audit_pk>/",
        views.to_audit,
        name="interrogation-to-audit",
    ),
    path("interrogations/questions/<int:pk>/", views.question, name="interrogation-question"),
    path("interrogations/questions/<int:pk>/again/", views.ask_again, name="ask-again"),
]
