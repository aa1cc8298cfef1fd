from django.urls import path

from observability.dashboard.pages.report import views

urlpatterns = [path("report/", views.report, name="report")]
