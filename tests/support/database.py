"""The test database, and rows that several tests share."""

import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.db import connection, transaction
from django.db.models.signals import post_migrate

from observability.backups.schema import create_latest


@pytest.fixture(scope="session")
def django_db_setup(request, django_db_blocker):
    """Made as a first start makes it: from the models on SQLite, and by the migrations on PostgreSQL."""
    if connection.vendor == "sqlite":
        connection.settings_dict["NAME"] = connection.settings_dict["TEST"]["NAME"]
        with django_db_blocker.unblock():
            create_latest()
    else:
        request.getfixturevalue("django_db_setup")
    # Nothing reads Django's permissions or content types, which it would make again after every flush.
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)


def _rolled_back(django_db_setup, django_db_blocker):
    """For a fixture whose rows every test of its scope starts from. What each test changes is undone."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield
        transaction.set_rollback(True)


module_db = pytest.fixture(_rolled_back, scope="module", name="module_db")
class_db = pytest.fixture(_rolled_back, scope="class", name="class_db")
