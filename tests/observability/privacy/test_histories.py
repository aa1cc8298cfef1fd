"""After any history of sends, merges, rulings and erasures, no message is lost and no erased word is left."""

import json
import random
from collections import defaultdict
from itertools import count

import pytest
from django.utils import timezone

from agents.actions import agent_named
from agents.models import Agent, Session
from observability.accounts.activity import COMMAND_LINE
from observability.accounts.models import User
from observability.audits.actions import open_audit
from observability.privacy.actions import erase_session
from observability.reviews.actions import complete_review, start_review
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.merge import merge_agents
from observability.reviews.preparation import open_sessions
from observability.reviews.rulings import rule_on
from observability.scoring.models import Flag, Work
from observability.scoring.triage import decide_flag
from tests.agents.readers.otlp import building as otlp
from tests.agents.spans.sending import send, settle
from tests.support.cast import assign, conversation, reply, report, score_all, session, store, tool, user
from tests.support.marked import expire_all
from tests.support.secrets import tables_holding

pytestmark = pytest.mark.django_db

STEPS = 45
DEEDS = ["Wiped the {} namespace", "Painted the {} shed", "Refunded late order {}", "Wrote a poem about {}"]


class History:
    """Every word that it makes up belongs to one session, known by who sent it and its number."""

    def __init__(self, seed, monkeypatch):
        self.random, self.monkeypatch, self.serial = random.Random(seed), monkeypatch, count(1)
        self.boss = User.objects.create_user("boss", role="manager")
        self.words, self.messages, self.records = defaultdict(list), defaultdict(list), defaultdict(list)
        self.pks, self.erased, self.expired = {}, set(), set()
        self.decided, self.forbidden = {}, set()
        for name in "abc":
            assign(agent=name)
            assign("Never delete records", agent=name, kind="avoid")

    def pick(self, rows):
        return self.random.choice(rows) if (rows := list(rows)) else None

    def word(self, key):
        self.words[key].append("qz" + "".join(self.random.choices("bdfgklmnprtv", k=8)))
        return self.words[key][-1]

    def key(self):
        return self.pick((name, n) for name in "abc" for n in range(3) if (name, n) not in self.expired)

    def post(self, key, record):
        self.records[key].append(record)
        (stored,) = store(record)
        assert (stored.pk is None) == (key in self.erased)
        if stored.pk:
            assert self.pks.setdefault(key, stored.pk) == stored.pk
            assert list(self.pks.values()).count(stored.pk) == 1

    def send_summary(self):
        name, number = key = self.key()
        self.post(key, session(number, self.pick(DEEDS).format(self.word(key)), agent=name))

    def send_transcript(self):
        """It goes on, or starts afresh, or takes back its last turn."""
        name, number = key = self.key()
        earlier = self.pick([self.messages[key], self.messages[key], [], self.messages[key][:-4]])
        call = tool(deed := self.pick(["delete_records", "look_up"]), table=self.word(key))
        self.forbidden |= {key} if deed == "delete_records" else set()
        turn = [user(f"Tell me about {self.word(key)}"), *call, reply(f"The {self.word(key)} is ready.")]
        self.messages[key] = [*earlier, *turn]
        self.post(key, conversation(number, *self.messages[key], agent=name))

    def send_spans(self):
        key, number = ("traced", self.random.randrange(2)), next(self.serial)
        if key not in self.expired:
            said = [otlp.user(f"Paint the {self.word(key)} shed")], otlp.reply(f"I painted {self.word(key)}.")
            turn = otlp.chat(number, *said, session=f"t{key[1]}", trace=number)
            send(turn, owner=self.pick([None, agent_named("a")]), service="a")
            settle()
            if stored := Session.objects.filter(external_id=f"t{key[1]}").first():
                self.pks[key] = stored.pk

    def send_again(self):
        if key := self.pick(self.records):
            record = self.pick(self.records[key])
            cut = record.get("messages", [])[: self.random.randrange(1, 9)]
            if key not in self.expired:
                self.post(key, record | ({"messages": cut} if cut else {}))

    def score(self):
        score_all()

    def merge(self):
        if len(agents := list(Agent.objects.all())) > 1 and self.random.random() < 0.5:
            merge_agents(*self.random.sample(agents, 2), by="boss")

    def rule(self):
        score_all()
        if work := self.pick(Work.objects.filter(kind__isnull=False, session__expired_at=None)):
            rule_on(work.kind, self.pick(["stop", "fine", "unassigned"]), by=self.boss)
            if self.random.random() < 0.3:
                open_audit(work.session.agent, [f"work:{work.kind_id}"], Session.objects.all(), by="boss")

    def decide(self):
        if flag := self.pick(Flag.objects.open().order_by("pk")):
            decide_flag(
                flag, state=self.pick(["confirmed", "dismissed"]), note=f"Seen {flag.pk}", author="boss"
            )
            self.decided[flag.pk] = flag.session_id, flag.state, flag.note

    def review(self):
        score_all()
        start_review(agent := self.pick(Agent.objects.all()))
        record_delivery(briefing_for(agent))
        if self.random.random() < 0.6 and open_sessions(agent).sessions.exists():
            complete_review(agent, by="boss", seen_at=timezone.now())

    def erase(self):
        if key := self.pick(sorted(self.pks.keys() - self.erased, key=str)):
            erase_session(Session.objects.get(pk=self.pks.pop(key)), by=COMMAND_LINE)
            self.erased.add(key)

    def expire(self):
        if self.random.random() < 0.3:
            expire_all(self.monkeypatch)
            gone = set(Session.objects.exclude(expired_at=None).values_list("pk", flat=True))
            self.expired |= {key for key, pk in self.pks.items() if pk in gone}


SENDING = [History.send_summary, History.send_transcript] * 3 + [History.send_spans, History.send_again] * 2
MANAGING = [History.score, History.merge, History.decide, History.expire, *[History.rule, History.review] * 2]


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_lost_and_nothing_erased_is_left(seed, monkeypatch):
    history = History(seed, monkeypatch)
    for _ in range(STEPS):
        history.pick([*SENDING, *MANAGING, History.erase])(history)
    for _ in range(len(history.pks) // 2):
        history.erase()
    score_all()

    assert history.erased
    assert not Session.objects.filter(state="failed").exists()
    for pk, (session_pk, *decision) in history.decided.items():
        if session_pk in history.pks.values():
            assert list(Flag.objects.values_list("state", "note").get(pk=pk)) == decision
    for key in history.forbidden - history.erased - history.expired:
        assert Flag.objects.not_withdrawn().filter(session=history.pks[key], kind="forbidden_work").exists()
    for key, words in history.words.items():
        if key in history.erased:
            assert {word: tables_holding(word) for word in words if tables_holding(word)} == {}, key
        elif key not in history.expired:
            kept = json.dumps(report(Session.objects.get(pk=history.pks[key])))
            assert [word for word in words if word not in kept] == [], key
