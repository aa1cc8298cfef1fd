from django.urls import path

from observability.dashboard.views import privacy

urlpatterns = [
    path("settings/privacy/", privacy.privacy, name="privacy"),
    path("agents/<slug:slug>/erase/", privacy.erase_agent, name="erase-agent"),
    path("sessions/<int:pk>/erase/", privacy.erase_session, name="erase-session"),
]
