from django.urls import path

from observability.dashboard.directives import rules, targets, views

urlpatterns = [
    path("directives/", views.directives, name="directives"),
    path("directives/new/", views.assign, name="assign"),
    path("directives/try/", views.try_out, name="try-directives"),
    path("directives/previews/<int:pk>/", views.preview, name="preview"),
    path("directives/<int:pk>/try/", views.try_out, name="try-edit"),
    path("directives/<int:pk>/", views.edit, name="directive"),
    path("directives/<int:pk>/rule/", rules.rule, name="rule-form"),
    path("directives/<int:pk>/rule/fields/", rules.fields, name="rule-fields"),
    path("directives/<int:pk>/rule/try/", rules.try_out, name="try-rule"),
    path("directives/<int:pk>/rule/redraft/", rules.redraft, name="redraft-rule"),
    path("directives/<int:pk>/rule/block/", rules.block, name="block-rule"),
    path("directives/<int:pk>/blocked/", rules.blocked_calls, name="blocked-calls"),
    path("directives/<int:pk>/target/", targets.target, name="target"),
    path("agents/<slug:slug>/targets/new/", targets.new_target, name="new-target"),
    path("directives/<int:pk>/kind/", views.settle_kind, name="directive-kind"),
    path("directives/<int:pk>/state/", views.set_state, name="directive-state"),
]
