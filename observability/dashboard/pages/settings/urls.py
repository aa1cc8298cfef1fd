from django.urls import path
from django.views.generic import RedirectView

from observability.dashboard.guards import admins_only
from observability.dashboard.pages.settings import activity, people, privacy, tokens

urlpatterns = [
    path("settings/", admins_only(RedirectView.as_view(pattern_name="people")), name="settings"),
    path("settings/people/", people.people, name="people"),
    path("settings/people/<int:pk>/", people.account, name="person"),
    path("settings/people/<int:pk>/role/", people.role, name="change-role"),
    path("settings/people/<int:pk>/switch/", people.switch, name="switch-person"),
    path("settings/tokens/", tokens.tokens, name="tokens"),
    path("connect/tokens/<int:pk>/revoke/", tokens.revoke, name="revoke-token"),
    path("settings/privacy/", privacy.privacy, name="privacy"),
    path("settings/privacy/backfill/", privacy.backfill, name="backfill-redaction"),
    path("settings/activity/", activity.activity, name="activity"),
]
