from django.urls import path

from observability.dashboard.pages.erasing import views

urlpatterns = [
    path("agents/<slug:slug>/erase/", views.erase_agent, name="erase-agent"),
    path("sessions/<int:pk>/erase/", views.erase_session, name="erase-session"),
]
