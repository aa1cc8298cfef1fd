import pytest

from agents.actions import agent_named
from observability.backups.schema import holds_data
from observability.privacy.retention import remove_old_transcripts

pytestmark = pytest.mark.django_db


def test_a_server_that_has_only_idled_holds_no_data_to_ask_about():
    remove_old_transcripts()
    assert not holds_data()
    agent_named("buyer")
    assert holds_data()
