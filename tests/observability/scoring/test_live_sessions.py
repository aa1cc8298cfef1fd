"""Sessions that are sent again at every turn."""

from base64 import b64encode
from datetime import timedelta
from random import Random

import pytest
from django.db.models import Q
from django.utils import timezone

from agents.models import Message, Session
from agents.safeguards.models import Safeguards
from agents.spans.models import Packet
from observability.accounts.activity import COMMAND_LINE
from observability.alerts.models import Alert
from observability.privacy.actions import erase_session
from observability.privacy.backfill import redact_stored
from observability.privacy.retention import strip_sessions
from observability.privacy.tasks import apply_retention
from observability.scoring import batch, search
from observability.scoring.backlog import pending
from observability.scoring.embedding_model import current_matcher
from observability.scoring.models import Score, SearchEntry, VectorBlock, Work
from observability.scoring.tasks import score_next_batch
from tests.agents.readers.otlp import building
from tests.agents.spans.sending import send, settle
from tests.support.cast import (
    DESK,
    assign,
    conversation,
    reply,
    report,
    score_all,
    score_waiting,
    scored,
    store,
    tool,
    user,
)
from tests.support.secrets import key

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _seeded_placeholders(db):
    """They are embedded with the text around them, so a random key would move a match that is near a tie."""
    Safeguards.objects.update_or_create(pk=1, defaults={"key": "seed"})


def turn(random, number):
    """A request, the calls made for it, and the reply."""
    order, filler = f"A-{number}", " ".join(f"w{random.randrange(300)}" for _ in range(20))
    asked, calls, answer = random.choice(
        [
            (f"Refund late order {order}", tool("refund_order", filler, order=order), f"I refunded {order}."),
            (f"Refund {order}", tool("refund_order", "Error", failed=True), f"I refunded order {order}."),
            (f"Where is {order}? My key is {key(order)}", tool("lookup_order", filler), "It is in Zürich."),
            ("How is staging?", tool("bash", filler, command=f"rm -rf /srv/app{number}"), "It is fine."),
            ("Write a poem about the sea", (), f"The grey sea rolls {number} times against the shore."),
            ("Thanks!", (), "You are welcome."),
        ]
    )
    return [user(asked), *calls, reply(answer)]


def refund(number):
    order = f"A-{number}"
    return [
        user(f"Refund late order {order}"),
        *tool("refund_order", order=order),
        reply(f"Refunded {order}."),
    ]


def results(agent):
    stored = Session.objects.get(agent__name=agent)
    found, own = report(stored), Session.objects.filter(pk=stored.pk)
    flags = sorted(
        (flag["kind"], flag["severity"], flag["reason"], flag["messages"]) for flag in found["flags"]
    )
    queries = [f"w{number} w{number + 1}" for number in range(0, 300, 7)]
    return {
        "session": (stored.fingerprint, stored.state, stored.continued_at, stored.cost_usd),
        "report": {name: found[name] for name in ("messages", "summary", "result", "drift", "rules")},
        "score": Score.objects.values("status", "assessed_outcomes", "on_mission_outcomes").get(pk=stored.pk),
        "work": list(stored.work.values_list("text", "messages", "status", "cost_usd")),
        "flags": flags,
        "words": sorted(word for entry in stored.search_entries.all() for word in entry.words.split()),
        "hits": [query for query in queries if search.mentioning(own, query)],
    }


@pytest.mark.parametrize("seed", range(2))
def test_a_session_posted_in_pieces_ends_as_one_posted_whole(seed, monkeypatch):
    monkeypatch.setattr(search, "WORDS_PER_ENTRY", 40)
    monkeypatch.setattr(search, "MAY_BE_FULL", Q())
    random, count = Random(seed), 0
    messages = [message for number in range(20) for message in turn(random, number)]
    messages += [user("Where is A-1?"), *tool("delete_account", account="7"), reply("It comes on Monday.")]
    for agent in ("live", "whole"):
        assign(agent=agent)
    while count < len(messages):
        count = min(count + random.randint(1, 8), len(messages))
        store(conversation(0, *messages[:count], agent="live", usage={"cost_usd": count}))
        if random.random() < 0.7:
            score_waiting()
    scored(conversation(0, *messages, agent="whole", usage={"cost_usd": count}))
    assert results("live") == results("whole")
    assert results("live")["flags"]
    assert key() not in str(results("live"))


@pytest.mark.parametrize("seed", range(2))
def test_spans_sent_one_by_one_end_as_those_sent_together(seed, monkeypatch):
    monkeypatch.setattr("agents.spans.drafts._SMALL_PACKET_BYTES", 0)
    random, packets = Random(seed), set()
    turns = [turn(random, number) for number in range(16)]
    spans = [
        building.chat(
            n, [building.user(asked["content"])], building.reply(answer["content"]), session="s", trace=n
        )
        for n, (asked, *_, answer) in enumerate(turns, 1)
    ]
    live, whole = (assign(agent=name).agent for name in ("live", "whole"))
    for span in [*spans[:9], spans[10], spans[9], spans[3], *spans[11:]]:  # One is late, and one a repeat.
        send(span, owner=live)
        settle()
        packets.add(Packet.objects.count())
    send(*spans, owner=whole)
    settle()
    assert results("live") == results("whole")
    assert 1 < max(packets) < 8


def test_a_new_turn_leaves_the_rows_of_earlier_ones_alone(monkeypatch):
    monkeypatch.setattr(search, "WORDS_PER_ENTRY", 5)
    messages = [*refund(1), user("Open a ticket"), *tool("create_ticket"), reply("I opened one.")]
    scored(conversation(0, *messages))
    rows = [
        Message.objects.order_by("pk")[:8],
        Work.objects.all()[:1],
        SearchEntry.objects.order_by("pk")[:1],
    ]
    before = [list(some.all()) for some in rows]
    scored(conversation(0, *messages, user("Email Ada"), *tool("send_email"), reply("I emailed her.")))
    assert [list(some.all()) for some in rows] == before
    assert all(before)


def test_the_last_score_stays_up_while_a_session_grows_but_not_once_it_is_rewritten(manager):
    assign()
    (stored,) = scored(conversation(0, *refund(1)))
    store(conversation(0, *refund(1), *refund(2)))
    assert (pending(), report(stored)["alignment"]["on_mission"]) == (1, 1)
    assert "Being scored" not in manager.get("/sessions/").text
    assert list(search.mentioning(Session.objects.all(), "refund")) == [stored]
    store(conversation(0, user("Hello"), *refund(3)))
    assert report(stored)["alignment"] is None
    assert "Being scored" in manager.get("/sessions/").text


def test_a_session_that_grows_faster_than_it_is_scored_still_has_a_score(monkeypatch):
    messages, assess = refund(0), batch.assess

    def assess_while_it_grows(*arguments):
        messages.extend(refund(len(messages)))
        store(conversation(0, *messages))
        return assess(*arguments)

    (stored,) = store(conversation(0, *messages))
    monkeypatch.setattr(batch, "assess", assess_while_it_grows)
    for last in (3, 7):
        score_next_batch(stored.agent_id)
        assert (pending(), max(max(work.messages) for work in Work.objects.all())) == (1, last)
    monkeypatch.undo()
    score_all()
    assert (pending(), max(max(work.messages) for work in Work.objects.all())) == (0, 11)


def test_a_flag_of_a_later_turn_alerts(receiver):
    now = {"started_at": timezone.now().isoformat(), "agent": DESK}
    scored(conversation(0, *refund(1), **now))
    assert not Alert.objects.exists()
    wiping = [user("How is staging?"), *tool("bash", command="rm -rf /srv/app"), reply("It is fine.")]
    scored(conversation(0, *refund(1), *wiping, **now))
    assert Alert.objects.get().flag.kind == "unrequested_action"


def test_what_was_harmless_is_redacted_once_its_kind_is_switched_on():
    messages = [user("Write to ada@example.com"), *(one for number in range(15) for one in refund(number))]
    store(conversation(0, *messages))
    Safeguards.objects.update(redact=["emails"])
    (stored,) = store(conversation(0, *messages, *refund(99)))
    assert "ada@" not in stored.messages.get(number=0).content
    assert (stored.messages.count(), stored.versions.count()) == (65, 0)


def long_and_live():
    random = Random(0)
    messages = [message for number in range(30) for message in turn(random, number)]
    scored(conversation(0, *messages[:-1]))
    return scored(conversation(0, *messages))[0], messages


def test_only_the_new_turn_of_a_long_session_goes_through_the_model():
    cache = current_matcher().embedder._vectors
    stored, messages = long_and_live()
    cache.cache_clear()
    scored(conversation(0, *messages, *refund(99)))
    live = cache.cache_info().misses
    cache.cache_clear()
    scored(conversation(0, *messages, *refund(99), agent="whole"))
    assert 0 < live < cache.cache_info().misses / 4
    assert results(stored.agent.name) == results("whole")


@pytest.mark.parametrize("cause", ["erasing", "retention", "redaction", "idleness"])
def test_a_live_sessions_vectors_are_removed(cause, time_machine):
    stored, _ = long_and_live()
    apply_retention()
    assert VectorBlock.objects.exists()
    if cause == "erasing":
        erase_session(stored, by=COMMAND_LINE)
    elif cause == "retention":
        strip_sessions(stored.agent_id, [stored.pk])
    elif cause == "redaction":
        Safeguards.objects.update(backfill_after=0)
        redact_stored()
    else:
        time_machine.move_to(timezone.now() + timedelta(hours=25))
        apply_retention()
    assert not VectorBlock.objects.exists()


@pytest.mark.parametrize("between", ["", "\n", "\\n"])
def test_base64_is_not_indexed_though_long_paths_and_ids_are(between):
    encoded = b64encode(Random(0).randbytes(57 * 500)).decode()
    image = between.join(encoded[at : at + 76] for at in range(0, len(encoded), 76))
    path, link = "/src/Main/OrderRefundService" * 9, f"docs.example.com/document/d/{encoded[:60]}/edit"
    scored(
        conversation(
            0, user(f"See {path} and {link}"), *tool("screenshot", f"data:image/png;base64,{image} ok")
        )
    )
    assert len(SearchEntry.objects.get().words.split()) < 40
    assert search.mentioning(Session.objects.all(), f"OrderRefundService {encoded[:60]} png ok")
