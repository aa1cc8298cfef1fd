from django.test import override_settings

from agents.models import Session
from agents.readers.otlp.conventions import steps_in
from agents.readers.otlp.saved import saved_spans
from agents.spans.assembly import assemble_due
from agents.spans.bundles import due_bundles
from agents.spans.intake import receive_steps
from agents.storage import records_of
from tests.agents.readers.otlp.building import request
from tests.support.cast import score_waiting


def send(*spans, owner=None, **options):
    receive_steps(steps_in(saved_spans(request(*spans, **options)))[0], owner)


def settle():
    """Let the quiet period pass, and the workers finish."""
    with override_settings(QUIET_SECONDS=0):
        while due_bundles().exists():
            assemble_due()
    score_waiting()


def stored():
    return records_of(list(Session.objects.select_related("agent").in_order()))
