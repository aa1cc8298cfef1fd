import time

from observability.scoring.tasks import assemble_spans
from tests.agents.readers.otlp.building import chat, reply, user
from tests.agents.spans.sending import send, stored


def test_a_ring_from_before_the_last_shift_at_spans_starts_no_other(db, settings):
    settings.QUIET_SECONDS = 0
    earlier = time.time() - 1
    assemble_spans(time.time())
    send(chat(1, [user("Hi")], reply("Hello")))
    assemble_spans(earlier)
    assert stored() == []
    assemble_spans(time.time())
    assert len(stored()) == 1
