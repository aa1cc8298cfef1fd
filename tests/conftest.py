import gc
import os

import pytest
from django.test import Client
from hypothesis import settings

from agents.actions import agent_named
from directives.matching import matcher_named
from observability.accounts.actions import create_token
from observability.accounts.models import User
from tests.support.api import Api
from tests.support.cast import STRAY, assign, scored, session
from tests.support.webhook import webhook

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.support.browser",
    "tests.support.choosing",
    "tests.support.database",
    "tests.support.model_server",
    "tests.support.processes",
    "tests.support.walk",
]


@pytest.fixture(scope="session", autouse=True)
def _embedding_model():
    """Fetched once, since workers never download it themselves."""
    matcher_named("semantic")


def signed_in(name, role):
    client = Client()
    client.force_login(User.objects.create_user(name, role=role))
    return client


@pytest.fixture
def admin(db):
    return signed_in("admin", User.Role.ADMIN)


@pytest.fixture
def manager(db):
    return signed_in("manager", User.Role.MANAGER)


@pytest.fixture
def viewer(db):
    return signed_in("viewer", User.Role.VIEWER)


@pytest.fixture
def api(db):
    return Api(create_token("tests"))


@pytest.fixture
def agent_api(db):
    """With the token of support-desk."""
    return Api(create_token("desk", agent_named("support-desk")))


@pytest.fixture
def receiver(settings):
    """A webhook on loopback, set as the one address for alerts."""
    with webhook() as listening:
        settings.NOTIFY_URLS = listening.url
        yield listening


def pytest_xdist_auto_num_workers(config):
    """A process a core for the whole suite, and none for a few files, which would wait longer than run."""
    return 0 if config.option.file_or_dir else min(os.cpu_count() or 1, 8)


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks all that was imported.


@pytest.fixture(scope="class")
def one_stray_session(class_db):
    assign()
    scored(session(0, STRAY))
