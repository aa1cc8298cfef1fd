from django.urls import path

from observability.dashboard.pages.connect import views

urlpatterns = [
    path("connect/", views.connect, name="connect"),
    path("connect/arrival/<int:agent_pk>/<int:after>/", views.arrival, name="arrival"),
    path("connect/upload/", views.upload, name="upload"),
    path("connect/scores/", views.upload_scores, name="upload-scores"),
]
