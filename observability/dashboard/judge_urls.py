from django.urls import path

from observability.dashboard.views import judges, trials

urlpatterns = [
    path("judges/", judges.judges, name="judges"),
    path("judges/new/rubric/", judges.edit, {"kind": "rubric"}, name="new-rubric"),
    path("judges/new/rules/", judges.edit, {"kind": "regex"}, name="new-rules"),
    path("judges/connection/", trials.test_connection, name="test-connection"),
    path("judges/trials/<int:pk>/", trials.trial, name="trial"),
    path("judges/<int:pk>/", judges.judge, name="judge"),
    path("judges/<int:pk>/edit/", judges.edit, name="edit-judge"),
    path("judges/<int:pk>/delete/", judges.delete, name="delete-judge"),
    path("judges/<int:pk>/past/", judges.past, name="judge-past"),
    path("judges/<int:pk>/retry/", judges.retry_all, name="retry-judge"),
    path("judges/<int:pk>/try/", trials.try_on_recent, name="try-judge"),
    path("judges/<int:pk>/regression/", trials.run_regression, name="run-regression"),
    path("judgements/<int:pk>/retry/", judges.retry_one, name="retry-judgement"),
    path("judgements/<int:pk>/opinion/", judges.opinion, name="judgement-opinion"),
]
