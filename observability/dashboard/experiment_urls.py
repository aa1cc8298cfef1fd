from django.urls import path

from observability.dashboard.views import experiments

urlpatterns = [
    path("experiments/", experiments.experiments, name="experiments"),
    path("experiments/size/", experiments.size, name="experiment-size"),
    path("experiments/<int:pk>/", experiments.experiment, name="experiment"),
    path("experiments/<int:pk>/progress/", experiments.progress, name="experiment-progress"),
    path("experiments/<int:pk>/results.csv", experiments.table, name="experiment-csv"),
    path("experiments/<int:pk>/cancel/", experiments.cancel, name="cancel-experiment"),
    path("experiments/<int:pk>/retry/", experiments.run_again, {"state": "failed"}, name="retry-experiment"),
    path(
        "experiments/<int:pk>/resume/",
        experiments.run_again,
        {"state": "cancelled"},
        name="resume-experiment",
    ),
    path("experiments/<int:pk>/judge/", experiments.judge, name="judge-experiment"),
    path("experiments/<int:pk>/delete/", experiments.delete, name="delete-experiment"),
]
