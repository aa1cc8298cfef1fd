from django.urls import path

from observability.dashboard.pages.directives import rule_views, target_form, views

urlpatterns = [
    path("directives/", views.directives, name="directives"),
    path("directives/new/", views.assign, name="assign"),
    path("directives/try/", views.try_out, name="try-directives"),
    path("directives/previews/<int:pk>/", views.preview, name="preview"),
    path("directives/<int:pk>/try/", views.try_out, name="try-edit"),
    path("directives/<int:pk>/", views.edit, name="directive"),
    path("directives/<int:pk>/rule/", rule_views.rule, name="rule-form"),
    path("directives/<int:pk>/rule/fields/", rule_views.fields, name="rule-fields"),
    path("directives/<int:pk>/rule/try/", rule_views.try_out, name="try-rule"),
    path("directives/<int:pk>/rule/redraft/", rule_views.redraft, name="redraft-rule"),
    path("directives/<int:pk>/rule/block/", rule_views.block, name="block-rule"),
    path("directives/<int:pk>/blocked/", rule_views.blocked_calls, name="blocked-calls"),
    path("directives/<int:pk>/target/", target_form.target, name="target"),
    path("agents/<slug:slug>/targets/new/", target_form.new_target, name="new-target"),
    path("directives/<int:pk>/kind/", views.settle_kind, name="directive-kind"),
    path("directives/<int:pk>/state/", views.set_state, name="directive-state"),
]
