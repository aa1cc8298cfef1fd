from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from agents.safeguards.models import Safeguards, safeguards
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.actions import change_safeguards

pytestmark = pytest.mark.django_db


def kinds_after_upgrade():
    migration = import_module("agents.safeguards.migrations.0002_cards_by_default")
    migration.redact_cards(apps, SimpleNamespace(connection=connection))
    return safeguards().kinds_in_force


def test_a_new_installation_redacts_secrets_and_cards():
    assert safeguards().kinds_in_force == {"secrets", "cards"}


@pytest.mark.parametrize(("stored", "upgraded"), [(["secrets"], {"secrets", "cards"}), ([], set())])
def test_an_upgrade_adds_cards_where_secrets_are_redacted(stored, upgraded):
    change_safeguards({"retention_days": 30}, by=COMMAND_LINE)
    Safeguards.objects.update(redact=stored)
    assert kinds_after_upgrade() == upgraded


@pytest.mark.parametrize("chosen", [["secrets"], ["secrets", "emails"], []])
def test_an_upgrade_keeps_what_an_admin_chose(chosen):
    change_safeguards({"redact": chosen}, by=COMMAND_LINE)
    assert kinds_after_upgrade() == set(chosen)
