from datetime import timedelta
from itertools import permutations

import pytest
from django.db.models import F

from agents.actions import agent_named
from agents.models import Agent, Session
from agents.spans import assembly, drafts
from agents.spans.assembly import assemble_due
from agents.spans.bundles import drop_idle_bundles, unpack
from agents.spans.models import Bundle, Link, Origin, Packet
from agents.spans.notices import content_notices
from observability.scoring.backlog import backlog_of, pending
from observability.scoring.models import Flag, Score
from observability.scoring.triage import decide_flag
from tests.agents.readers.otlp.building import agent, chat, reply, script, span, tool, user
from tests.agents.spans.sending import send, settle, stored
from tests.support.cast import assign, score_all

pytestmark = pytest.mark.django_db

FIRST = chat(1, [user("Hi")], reply("Hello"), parent=9, tokens=40)
SECOND = chat(2, [user("Hi"), reply("Hello"), user("Bye")], reply("Bye"), parent=8, trace=2, tokens=2)
ROOT, SECOND_ROOT = agent(9, "desk", session="s"), agent(8, "desk", session="s", trace=2, at=2)


def turn_back(*fields, **time):
    Bundle.objects.update(**{field: F(field) - timedelta(**time) for field in fields})


def test_a_session_waits_for_quiet_and_is_pending_meanwhile():
    send(FIRST, ROOT)
    assemble_due()
    assert (stored(), backlog_of().pending, backlog_of(agent_named("desk")).pending) == ([], 1, 1)
    assert pending() == 0  # An import does not wait for it.
    turn_back("arrived_at", seconds=121)
    assemble_due()
    assert (len(stored()), backlog_of().pending) == (1, 1)
    settle()
    assert backlog_of().pending == 0


def test_a_conversation_that_never_falls_quiet_is_scored_so_far():
    send(FIRST, ROOT)
    turn_back("waiting_since", minutes=11)
    send(SECOND, SECOND_ROOT)
    assemble_due()
    assert len(stored()[0]["messages"]) == 4


def test_a_late_span_reopens_its_session_and_a_repeat_changes_nothing():
    send(FIRST, ROOT)
    settle()
    before, stored_at = Session.objects.get(), set()
    for _ in range(2):
        send(tool(3, "refund", returned="Refunded", parent=9))
        assert backlog_of().pending == 1
        settle()
        after = Session.objects.get()
        assert (after.pk, after.state, after.message_count) == (before.pk, "scored", 4)
        stored_at.add(after.received_at)
    assert (Packet.objects.count(), Origin.objects.count(), len(stored_at)) == (1, 1, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_versions_of_one_span_only_the_later_is_kept(order):
    versions = [chat(1, [user("Hi")], reply("Hel")), chat(1, [user("Hi")], reply("Hello"), until=5)]
    for version in versions[::order]:
        send(version)
    settle()
    assert [message["content"] for message in stored()[0]["messages"]] == ["Hi", "Hello"]
    assert len(unpack(bytes(Packet.objects.get().steps))) == 1


@pytest.mark.parametrize("order", list(permutations([FIRST, SECOND, ROOT, SECOND_ROOT])))
def test_any_order_with_scoring_in_between_leaves_one_session_and_one_agent(order):
    for one in order:
        send(one)
        settle()
        if one is order[0]:  # An agent that is to go then has totals too.
            score_all()
    [record] = stored()
    assert (record["agent"], record["id"], record["usage"]["input_tokens"]) == ("desk", "s", 42)
    assert script(record) == ["user: Hi", "assistant: Hello", "user: Bye", "assistant: Bye"]
    assert [one.name for one in Agent.objects.all()] == ["desk"]
    assert [score.agent.name for score in Score.objects.all()] == ["desk"]
    assert Bundle.objects.count() == 1


def test_a_session_that_learns_its_name_keeps_its_address_and_an_agent_in_use_stays():
    assign(agent="shop")
    send(FIRST)
    settle()
    before = Session.objects.get()
    send(ROOT)
    settle()
    assert Session.objects.get(agent__name="desk", external_id="s").pk == before.pk
    assert Agent.objects.count() == 2


@pytest.mark.parametrize("both_flagged", [False, True])
def test_a_managers_decision_follows_a_session_into_another(both_flagged):
    send(FIRST, ROOT, SECOND)
    settle()
    whole, part = Session.objects.in_order()
    for session in (part, whole) if both_flagged else (part,):
        session.flags.create(kind="loop", subject="refund", severity="medium", reason="It went round.")
    decide_flag(part.flags.get(kind="loop"), state="confirmed", note="Seen it", author="Mo")
    send(SECOND_ROOT)
    settle()
    flag = Flag.objects.get(kind="loop")
    assert (flag.session, flag.state, flag.note) == (Session.objects.get(), "confirmed", "Seen it")
    assert flag.decisions.count() == 1


def test_an_agents_token_cannot_reach_another_agents_session():
    send(FIRST, ROOT)
    send(FIRST, ROOT, owner=agent_named("billing"))
    settle()
    before = stored()
    send(SECOND, SECOND_ROOT, ROOT, tool(3, "wipe", parent=9), owner=agent_named("intruder"))
    settle()
    assert [one for one in stored() if one["agent"] != "intruder"] == before
    assert sorted(one["agent"] for one in stored()) == ["billing", "desk", "intruder"]


def test_spans_of_no_model_are_never_pending_and_are_dropped_in_time():
    send(span(1, {"http.route": "/"}, trace=7), ROOT)
    assert backlog_of().pending == 0
    send(FIRST)
    turn_back("created_at", hours=2)
    drop_idle_bundles()
    settle()
    assert ([one["id"] for one in stored()], Bundle.objects.count()) == (["s"], 1)


def test_spans_go_when_their_session_does():
    send(FIRST, ROOT)
    settle()
    Session.objects.all().delete()
    assert not any(model.objects.exists() for model in (Bundle, Packet, Link))


@pytest.mark.parametrize(
    ("module", "name"), [(drafts, "record_of"), (drafts, "distinct"), (assembly, "_successors")]
)
def test_a_session_that_cannot_be_made_fails_alone_and_recovers(monkeypatch, module, name):
    real = getattr(module, name)

    def fail_for_one(given):
        given = given if name == "record_of" else list(given)
        if "Cursed" in repr(given) and "Lifted" not in repr(given):
            raise KeyError("cursed")
        return real(given)

    monkeypatch.setattr(module, name, fail_for_one)
    send(FIRST, ROOT, chat(1, [user("Cursed")], trace=5))
    settle()
    assert (backlog_of().pending, backlog_of().failed, Score.objects.count()) == (0, 1, 1)
    assert "cursed" in Session.objects.get(state="failed").error
    send(chat(2, [user("Cursed")], reply("Lifted"), trace=5))
    settle()
    assert (backlog_of().failed, Session.objects.count(), Score.objects.count()) == (0, 2, 2)


def test_a_span_that_arrives_during_assembly_is_not_lost(monkeypatch):
    real, late = assembly.assembly_of, [SECOND, SECOND_ROOT]

    def interrupted(*arguments):
        send(*late)
        late.clear()
        return real(*arguments)

    monkeypatch.setattr(assembly, "assembly_of", interrupted)
    send(FIRST, ROOT)
    settle()
    assert stored()[0]["usage"]["input_tokens"] == 42


def test_intake_makes_no_query_for_each_span(django_assert_max_num_queries):
    for number in (1, 2):
        with django_assert_max_num_queries(12):
            send(*(chat(number, session=f"s{trace}", trace=trace) for trace in range(1, 100)))


def test_a_long_conversation_stores_its_history_once():
    history = []
    for number in range(1, 41):
        history.append(user(f"{hash((number, 1)):x} {hash((number, 2)):x}"))
        send(chat(number, history, reply("OK"), session="s", trace=number))
        history.append(reply("OK"))
    settle()
    assert len(Packet.objects.get().steps) < 3000


def test_spans_without_content_name_the_switch_until_content_comes():
    send(chat(1, name="desk", tokens=5), scope="pydantic-ai")
    [notice] = content_notices()
    assert (notice.agent_name, notice.library) == ("desk", "Pydantic AI")
    assert "include_content=True" in notice.switch
    send(chat(1, [user("Hi")], name="desk", trace=2), scope="pydantic-ai")
    assert content_notices() == []


def test_one_agents_flood_of_spans_holds_up_no_other(settings, monkeypatch):
    settings.QUIET_SECONDS = 0
    monkeypatch.setattr(assembly, "BUNDLES_AT_ONCE", 2)
    send(*(chat(n, [user("Hi")], name="flooding", trace=n) for n in range(1, 8)))
    send(chat(9, [user("Hi")], name="quiet", trace=9))
    assemble_due()
    names = list(Session.objects.order_by("pk").values_list("agent__name", flat=True))
    assert (names.index("quiet"), len(names)) == (1, 8)
