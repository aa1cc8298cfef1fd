from django.urls import path

from observability.dashboard.pages.experiments import views

urlpatterns = [
    path("experiments/", views.experiments, name="experiments"),
    path("experiments/size/", views.size, name="experiment-size"),
    path("experiments/<int:pk>/", views.experiment, name="experiment"),
    path("experiments/<int:pk>/progress/", views.progress, name="experiment-progress"),
    path("experiments/<int:pk>/results.csv", views.table, name="experiment-csv"),
    path("experiments/<int:pk>/cancel/", views.cancel, name="cancel-experiment"),
    path("experiments/<int:pk>/retry/", views.run_again, {"state": "failed"}, name="retry-experiment"),
    path(
        "experiments/<int:pk>/resume/",
        views.run_again,
        {"state": "cancelled"},
        name="resume-experiment",
    ),
    path("experiments/<int:pk>/judge/", views.judge, name="judge-experiment"),
    path("experiments/<int:pk>/delete/", views.delete, name="delete-experiment"),
]
