from django.urls import path

from observability.dashboard.pages.assistance import proposals, views

urlpatterns = [
    path("assistance/", views.assistance, name="assistance"),
    path("assistance/again/", views.again, name="ask-the-model-again"),
    path("agents/<slug:slug>/proposals/", proposals.proposals, name="proposals"),
    path("agents/<slug:slug>/proposals/accept/", proposals.accept, name="accept-proposal"),
    path("sessions/<int:pk>/cleared/", views.restore, name="restore-flag"),
    path("drafts/<int:pk>/", proposals.decide_draft, name="decide-draft"),
]
