from django.urls import path

from observability.dashboard.pages.alerts import views

urlpatterns = [
    path("alerts/", views.alerts, name="alerts"),
    path("alerts/retry/", views.retry, name="retry-alerts"),
]
