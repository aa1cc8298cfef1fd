from django.urls import path

from observability.dashboard.pages.directives import views

urlpatterns = [
    path("directives/", views.directives, name="directives"),
    path("directives/new/", views.assign, name="assign"),
    path("directives/try/", views.try_out, name="try-directives"),
    path("directives/previews/<int:pk>/", views.preview, name="preview"),
    path("directives/<int:pk>/try/", views.try_out, name="try-edit"),
    path("directives/<int:pk>/", views.edit, name="directive"),
    path("directives/<int:pk>/kind/", views.settle_kind, name="directive-kind"),
    path("directives/<int:pk>/state/", views.set_state, name="directive-state"),
]
