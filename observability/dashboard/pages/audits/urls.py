from django.urls import path

from observability.dashboard.pages.audits import views

urlpatterns = [
    path("audits/", views.audits, name="audits"),
    path("audits/new/", views.start, name="start-audit"),
    path("audits/<int:pk>/", views.audit, name="audit"),
    path("audits/<int:pk>/causes/new/", views.cause, name="add-cause"),
    path("audits/<int:pk>/causes/<int:number>/", views.cause, name="cause"),
    path("audits/<int:pk>/causes/<int:number>/fix/", views.fix, name="mark-fix"),
    path("audits/<int:pk>/evidence/<int:session_pk>/", views.add_evidence, name="add-evidence"),
    path("audits/<int:pk>/evidence/<int:session_pk>/remove/", views.remove_evidence, name="remove-evidence"),
    path("audits/<int:pk>/causes/<int:number>/delete/", views.delete_cause, name="delete-cause"),
    path("audits/<int:pk>/delete/", views.delete, name="delete-audit"),
]
