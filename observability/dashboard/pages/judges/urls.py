from django.urls import path

from observability.dashboard.pages.judges import trials, views

urlpatterns = [
    path("judges/", views.judges, name="judges"),
    path("judges/new/rubric/", views.edit, {"kind": "rubric"}, name="new-rubric"),
    path("directives/<int:pk>/rubric/", views.for_rule, name="rubric-for-rule"),
    path("judges/new/rules/", views.edit, {"kind": "regex"}, name="new-rules"),
    path("judges/connection/", trials.test_connection, name="test-connection"),
    path("judges/trials/<int:pk>/", trials.trial, name="trial"),
    path("judges/<int:pk>/", views.judge, name="judge"),
    path("judges/<int:pk>/edit/", views.edit, name="edit-judge"),
    path("judges/<int:pk>/delete/", views.delete, name="delete-judge"),
    path("judges/<int:pk>/past/", views.past, name="judge-past"),
    path("judges/<int:pk>/retry/", views.retry_all, name="retry-judge"),
    path("judges/<int:pk>/try/", trials.try_on_recent, name="try-judge"),
    path("judges/<int:pk>/regression/", trials.run_regression, name="run-regression"),
    path("judgements/<int:pk>/retry/", views.retry_one, name="retry-judgement"),
    path("judgements/<int:pk>/opinion/", views.opinion, name="judgement-opinion"),
]
