from django.urls import include, path

urlpatterns = [
    path("", include("observability.api.urls")),
    path("", include("observability.dashboard.urls")),
]
