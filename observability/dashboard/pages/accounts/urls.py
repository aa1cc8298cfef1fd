from django.urls import path

from observability.dashboard.pages.accounts import views

urlpatterns = [
    path("accounts/login/", views.sign_in, name="login"),
    path("accounts/logout/", views.sign_out, name="logout"),
    path("accounts/password/", views.password, name="password"),
    path("accounts/setup/<str:signature>/", views.setup, name="setup"),
    path("accounts/demo/<str:signature>/", views.demo, name="demo"),
]
