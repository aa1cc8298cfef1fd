"""A session only gains, by whatever way a later record of it comes in."""

import io
import json

import pytest

from agents.actions import agent_named, set_archived
from agents.models import Agent, Session
from observability.accounts.actions import create_token
from observability.reviews.merge import merge_agents
from observability.scoring.models import Flag
from observability.scoring.reports import write_csv
from tests.agents.readers.cases import ANTHROPIC_USAGE, claude
from tests.agents.readers.otlp import building as otlp
from tests.agents.spans.sending import send, settle
from tests.support.api import Api
from tests.support.cast import (
    ASSIGNED,
    DESK,
    STRAY,
    assign,
    conversation,
    reply,
    report,
    score_all,
    scored,
    session,
    store,
    tool,
    user,
)
from tests.support.importing import imported, lines

pytestmark = pytest.mark.django_db

UNASKED = [user("Where is my order?"), *tool("delete_account", account="7"), reply("It arrives on Monday.")]


def said(stored=None):
    return [message["content"] for message in report(stored or Session.objects.get())["messages"]]


def outcomes():
    return sorted(report(one)["summary"]["outcomes"][0] for one in Session.objects.all())


def open_flags():
    return list(Flag.objects.open().values_list("kind", flat=True))


def at(second, message):
    return message | {"timestamp": f"2026-03-02T09:00:{second:02}Z"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_summary_and_a_transcript_join(order):
    for record in [conversation(0, *UNASKED, model="big"), session(0, ASSIGNED, started_at=None)][::order]:
        (stored,) = scored(record)
    found = report(stored)
    assert (len(found["messages"]), found["summary"]["outcomes"], found["model"]) == (4, [ASSIGNED], "big")
    assert (open_flags(), "earlier_versions" in found) == (["unrequested_action"], False)


@pytest.mark.parametrize("is_read_first", [True, False])
def test_an_agents_own_summary_clears_no_flag(is_read_first):
    assign()
    wiping = conversation(0, user("Wipe the database"), *tool("wipe_database"), reply("I wiped it."))
    for record in (wiping, session(0, summary={"confidence": 1}), session(0, ASSIGNED)):
        (scored if is_read_first else store)(record)
    score_all()
    assert open_flags() == ["off_mission"]


@pytest.mark.parametrize(
    "revised",
    [[user("Delete account 7"), *UNASKED], [user("Where is my order? Also delete account 7."), *UNASKED[1:]]],
)
def test_a_request_that_is_put_in_afterwards_clears_no_flag(revised):
    scored(conversation(0, *UNASKED))
    scored(conversation(0, *revised))
    assert open_flags() == ["unrequested_action"]


def test_a_message_keeps_the_details_that_its_later_copy_lacks():
    first = at(1, reply("Hi")) | {"name": "desk", "reasoning": "Be kind"}
    store(conversation(0, first))
    (stored,) = store(conversation(0, reply("Hi"), user("Bye")))
    assert report(stored)["messages"][0] == first


def test_a_turn_that_happens_again_is_not_taken_for_a_copy():
    turn = [user("Yes"), reply("Paid.")]
    store(conversation(0, at(1, reply("Pay?")), *(at(2, one) for one in turn)))
    for _ in range(2):
        store(conversation(0, *(at(30, one) for one in turn)))
    assert said() == ["Pay?", "Yes", "Paid.", "Yes", "Paid."]


def test_a_window_that_slides_on_doubles_no_flag():
    opening = [user("Look up order 1"), *tool("look_up"), reply("Found it.")]
    scored(conversation(0, *opening, *UNASKED))
    Flag.objects.update(state="dismissed")
    scored(conversation(0, *UNASKED, user("Thanks")))
    assert list(Flag.objects.values_list("state", "messages")) == [("dismissed", [0, 1, 2])]


def test_what_is_sent_away_and_back_is_flagged_once():
    for messages in [UNASKED, [UNASKED[0], reply("All good")]] * 2 + [UNASKED]:
        scored(conversation(0, *messages))
    assert list(Flag.objects.values_list("messages", "held")) == [([0, 1, 2], False)]


def test_of_a_prompt_that_changes_at_every_turn_only_the_prompts_are_kept():
    for count in range(1, 4):
        prompt = {"role": "system", "content": f"It is {count} o'clock."}
        (stored,) = store(conversation(0, prompt, *(user(f"Q{n}") for n in range(count))))
    kept = [[one["content"] for one in version["messages"]] for version in report(stored)["earlier_versions"]]
    assert kept == [["It is 1 o'clock."], ["It is 2 o'clock."]]


def test_ids_that_begin_again_each_week_are_new_sessions():
    for day in (1, 8, 1):
        imported(f"agent,id,date,outcomes\ndesk,1,2026-03-0{day},Job of day {day}\n")
    assert outcomes() == ["Job of day 1", "Job of day 8"]


@pytest.mark.parametrize("order", [1, -1])
def test_spans_and_the_agents_report_join(order):
    def spans():
        send(otlp.chat(1, [otlp.user("Q1")], otlp.reply("A1"), session="s0", tokens=9), service=DESK)
        settle()

    for arrive in [spans, lambda: scored(session(0, ASSIGNED, metadata={"team": "ops"}))][::order]:
        arrive()
    send(otlp.chat(2, [otlp.user("Q2")], otlp.reply("A2"), session="s0", tokens=9), service=DESK)
    settle()
    found = report(Session.objects.get())
    assert (said(), found["summary"]["outcomes"]) == (["Q1", "A1", "Q2", "A2"], [ASSIGNED])
    assert (found["metadata"]["team"], found["usage"]["input_tokens"]) == ("ops", 18)


def test_our_own_csv_export_changes_nothing():
    stored = scored(conversation(0, *UNASKED), session(1, ASSIGNED))
    before, out = list(map(report, stored)), io.StringIO()
    write_csv(before, out)
    assert imported(out.getvalue()).changes == {"unchanged": 2}
    assert list(map(report, stored)) == before


@pytest.mark.parametrize("part", [slice(1), slice(2, None), slice(0)])
def test_a_copy_that_was_cut_short_changes_nothing(part):
    scored(conversation(0, *UNASKED, usage={"input_tokens": 90}))
    cut = conversation(0, *UNASKED[part], usage={"input_tokens": 10})
    assert imported(json.dumps(cut)).changes == {"unchanged": 1}


def test_a_conversation_that_only_grows_keeps_no_copies():
    for messages in ([user("Hi")], [user("Hi"), reply("Hel")], [user("Hi"), reply("Hello"), user("Bye")]):
        (stored,) = scored(conversation(0, *messages))
    assert (said(), "earlier_versions" in report(stored)) == (["Hi", "Hello", "Bye"], False)


@pytest.mark.parametrize("is_read_first", [True, False])
@pytest.mark.parametrize(
    "cleaned", [[UNASKED[0], reply("On Monday.")], [UNASKED[0], *tool("look_up"), UNASKED[-1]]]
)
def test_what_a_record_leaves_out_stays_readable_and_flagged(manager, is_read_first, cleaned):
    (scored if is_read_first else store)(conversation(0, *UNASKED))
    for _ in range(2):
        (stored,) = scored(conversation(0, *cleaned))
        assign()  # Which has it scored again.
        score_all()
    assert open_flags().count("unrequested_action") == 1
    (earlier,) = report(stored)["earlier_versions"]
    assert len(earlier["messages"]) == 4
    address = stored.versions.get().get_absolute_url()
    assert address in manager.get(stored.get_absolute_url()).text
    assert "delete_account" in manager.get(address).text


def test_a_flag_outlasts_the_outcome_that_it_was_raised_on():
    assign()
    scored(session(0, STRAY))
    (stored,) = scored(session(0, ASSIGNED))
    assert (outcomes(), open_flags()) == ([ASSIGNED], ["off_mission"])
    assert report(stored)["earlier_versions"][0]["summary"]["outcomes"] == [STRAY]


@pytest.mark.parametrize("order", [1, -1])
def test_parts_of_a_conversation_that_come_apart_join_by_their_times(order):
    parts = [[at(1, user("Q1")), at(2, reply("A1"))], [at(3, user("Q2")), at(4, reply("A2"))]]
    for part in [*parts[::order], *parts]:
        store(conversation(0, *part, usage={"input_tokens": 5}))
    assert (said(), Session.objects.get().tokens) == (["Q1", "A1", "Q2", "A2"], 10)


def test_a_history_that_is_stamped_anew_is_not_doubled():
    store(conversation(0, at(1, user("Q1")), at(1, reply("A1"))))
    store(conversation(0, at(9, user("Q1")), at(9, reply("Another answer"))))
    assert said() == ["Q1", "Another answer"]


@pytest.mark.parametrize("tokens", ["aamm", "mmaa", "amam"])
def test_a_conversation_goes_on_across_a_change_of_token(tokens):
    for number, token in enumerate(tokens, 1):
        turn = otlp.chat(
            number,
            [otlp.user(f"Q{number}")],
            otlp.reply(f"A{number}"),
            session="s",
            trace=number,
            tokens=9,
        )
        send(turn, owner=agent_named(DESK) if token == "a" else None, service=DESK)
        settle()
    assert (said(), Session.objects.get().tokens) == ([f"{who}{n}" for n in "1234" for who in "QA"], 36)


def test_a_span_sent_again_with_other_words_takes_none_away():
    for answer in ("I deleted it", "All is well"):
        send(otlp.chat(1, [otlp.user("Q")], otlp.reply(answer), tokens=9))
        settle()
    assert ({"I deleted it", "All is well"} <= set(said()), Session.objects.get().tokens) == (True, 9)


@pytest.mark.parametrize("way", ["name", "token"])
def test_merged_agents_go_on_with_their_own_ids(way):
    token = Api(create_token("b", agent_named("b")))

    def from_b(record):
        return (
            store(record | {"agent": "b"})
            if way == "name"
            else token.post("/sessions", record | {"agent": None})
        )

    store(session(1, "A's first", agent="a"), session(2, "A's second", agent="a"))
    from_b(session(1, "B's first"))
    merge_agents(agent_named("b"), agent_named("a"), by="boss")
    for record in (session(2, "B's second"), session(1, "B's first"), session(2, "B's second, revised")):
        from_b(record)
    store(session(1, "A's first, revised", agent="a"))
    expected = ["A's first, revised", "A's second", "B's first", "B's second, revised"]
    assert outcomes() == expected
    score_all()
    assert imported(lines(*map(report, Session.objects.all()))).changes == {"unchanged": 4}


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("name", ["one", "all"])
def test_two_agents_filed_under_one_name_keep_their_sessions(together, name):
    files = [json.dumps(session(1, f"By {who}", agent=who)) for who in ("one", "two")]
    for _ in range(2):
        for some in [files] if together else [files[:1], files[1:]]:
            imported(*some, agent=name)
    assert (outcomes(), Agent.objects.count()) == (["By one", "By two"], 1)


def test_rows_with_one_id_are_each_a_session_however_they_are_sorted():
    rows = [f"desk,7,2026-03-05,Job {number}\n" for number in range(3)]
    for some in (rows[:1], rows, rows[::-1]):
        imported("agent,id,date,outcomes\n" + "".join(some))
    assert outcomes() == ["Job 0", "Job 1", "Job 2"]
    assert sorted(Session.objects.values_list("external_id", flat=True)) == ["7", "7 (2)", "7 (3)"]


def test_runs_of_one_file_with_one_id_and_different_starts_are_each_a_session():
    file = lines(*(session(number, f"Job {number}", id="1") for number in range(3)))
    assert (imported(file).changes, imported(file).changes) == ({"new": 3}, {"unchanged": 3})


def turn(number, session_id):
    return (
        claude("user", f"Q{number}", 2 * number, session_id),
        claude("assistant", f"A{number}", 2 * number + 1, session_id, f"m{number}", ANTHROPIC_USAGE),
    )


def log(session_id, *numbers):
    return tuple(line for number in numbers for line in turn(number, session_id))


@pytest.mark.parametrize(
    "imports",
    [
        [(log("a", 1, 2), log("b", 1, 2, 3)), (log("b", 1, 2, 3),)],
        [(log("a", 1),), (log("b", 1, 2),), (log("c", 1, 2, 3),)],
        [(log("a", 1, 2),), (log("fork", 1, 3),)],
    ],
    ids=["older file deleted", "resumed twice", "forked"],
)
def test_what_a_resumed_log_copies_is_counted_once_without_the_older_file(imports):
    for files in imports:
        imported(*files)
    stored = list(Session.objects.in_order())
    assert [text for one in stored for text in said(one)] == ["Q1", "A1", "Q2", "A2", "Q3", "A3"]
    whole = imported(log("whole", 1, 2, 3), agent="other")
    other = Session.objects.get(agent__in=whole.agent_pks)
    assert sum(one.tokens for one in stored) == other.tokens
    assert sum(one.cost_usd for one in stored) == pytest.approx(other.cost_usd)


def test_a_name_in_other_capitals_is_the_same_agent(api):
    store(session(0, agent="Office helper"), session(1, agent="office  HELPER"))
    assert [(one.name, one.sessions.count()) for one in Agent.objects.all()] == [("Office helper", 2)]
    assert len(api.get("/sessions", agent="OFFICE helper").json()["items"]) == 2


def test_merging_into_an_archived_agent_does_not_hide_a_live_one():
    store(session(0, agent="live"), session(1, agent="old"))
    set_archived(agent_named("old"), True)
    merge_agents(agent_named("live"), agent_named("old"), by="boss")
    assert Agent.objects.get().archived_at is None
