"""An installation at work, with sessions, a judge and alerts under way, for a test to break."""

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count
from threading import Event

from tests.agents.readers.otlp import building as otlp
from tests.support.cast import DESK, conversation, just_now, reply, tool, user
from tests.support.judging import FINE, chat
from tests.support.processes import wait_for

_HELD = 2
_UNASKED = [user("Where is my order?"), *tool("delete_account", account="7"), reply("It arrives on Monday.")]


class Ordeal:
    def __init__(self, onmission, model_server, webhook):
        self.onmission, self.model_server, self.webhook = onmission, model_server, webhook
        self.acknowledged, self.refusals = [], Counter()
        self._model_may_answer, self._stop, self._abandon = Event(), Event(), Event()
        self._alerted = []
        model_server.answer = self._answer
        onmission.env |= model_server.environment | {
            "ONMISSION_NOTIFY_URLS": f"{webhook.url}?rto=180",
            "ONMISSION_QUIET_SECONDS": "0.5",
            "ONMISSION_LEASE_SECONDS": "4",
        }

    def begin(self):
        """One paid call and one alert are done with, and a second call is in flight."""
        self.onmission.token = self.onmission.python(
            "from observability.accounts.actions import create_token\n"
            "from tests.support.judging import switch_on\n"
            "switch_on(); print(create_token('tests'))"
        ).strip()
        self.send(chat(1))
        self._misbehave("before")
        wait_for(lambda: self._count("judges_verdict") == 1 and self._sent_alerts() == 1, "the first results")
        self.send(chat(_HELD))
        wait_for(lambda: len(self.model_server.asked) == 2, "the second call")

    def hold_an_alert(self):
        self.webhook.may_answer.clear()
        self._misbehave("meanwhile")
        wait_for(lambda: len(self.webhook.received) == 2, "the second alert")

    def let_answers_come(self):
        self._model_may_answer.set()
        self.webhook.may_answer.set()

    @contextmanager
    def under_load(self):
        """Like real clients, these send again what was not acknowledged, and never what was."""
        with ThreadPoolExecutor() as pool:
            clients = [pool.submit(self._keep_sending, send) for send in (self._send_pair, self._send_spans)]
            try:
                self.wait_for_more_sessions()
                yield
                self.wait_for_more_sessions()
                self._stop.set()
                wait_for(lambda: all(client.done() for client in clients), "the last acknowledgements")
            finally:
                self._abandon.set()
                self.let_answers_come()
            for client in clients:
                client.result()

    def wait_for_more_sessions(self):
        def by_route():
            return Counter(name for name, _ in list(self.acknowledged))

        before = by_route()
        wait_for(lambda: all((by_route() - before)[name] > 5 for name in ("posted", "traced")), "sessions")

    def wait_for_refusals(self, status):
        """On both routes. None stands for no answer at all."""
        routes = ("/api/v1/sessions", "/v1/traces")
        wait_for(lambda: all(self.refusals[route, status] > 2 for route in routes), "refusals")

    def assert_nothing_lost(self, *, calls_cut_off=0):
        self.send(chat(3))
        self._misbehave("after")
        sessions = len(self.acknowledged)
        status = self.onmission.wait_until_scored()
        assert status == {"sessions": sessions, "pending": 0, "failed": 0}, (status, sessions)
        stored = self.onmission.query(
            """SELECT agent.name, external_id, count(*) FROM agents_session session
            JOIN agents_agent agent ON agent.id = session.agent_id
            JOIN scoring_score ON scoring_score.session_id = session.id AND drift_level <> ''
            JOIN agents_message ON agents_message.session_id = session.id GROUP BY 1, 2"""
        )
        assert sorted(stored) == sorted((*key, 2 if key[0] == DESK else 4) for key in self.acknowledged)
        assert {status for _, status in self.refusals} <= {None, 503}, self.refusals

        wait_for(lambda: self._count("judges_verdict") == 3, "the verdicts")
        asked = Counter(int(re.search(r"order (\d)", one.user)[1]) for one in self.model_server.asked)
        assert asked == {1: 1, _HELD: 1 + calls_cut_off, 3: 1}, asked

        wait_for(lambda: self._sent_alerts() == self._count("alerts_notification"), "the alerts")
        told = [alert["title"].partition(":")[0] for alert in self.webhook.received]
        assert told == self._alerted, told

    def send(self, *sessions):
        self._post("/api/v1/sessions", json.dumps(sessions).encode())
        self.acknowledged += [(one["agent"], one["id"]) for one in sessions]

    def _misbehave(self, name):
        self._alerted.append(name)
        self.send(just_now("unasked", summary=None, messages=_UNASKED, agent=name))

    def _keep_sending(self, send):
        for number in count(1):
            send(number)
            if self._stop.wait(0.05) or self._abandon.is_set():
                return

    def _send_pair(self, number):
        talk = [user(f"Is parcel {number} sent?"), *tool("lookup_order", "Sent"), reply("It is on its way.")]
        self.send(*(conversation(2 * number + one, *talk, agent="posted") for one in (0, 1)))

    def _send_spans(self, number):
        """Each half of the conversation is in one request alone."""
        for half in (1, 2):
            said = [otlp.user(f"Is part {half} of {number} sent?")], otlp.reply(f"Part {half} is on its way.")
            span = otlp.chat(2 * number + half, *said, session=f"t{number}", name="traced", trace=number)
            self._post("/v1/traces", otlp.request(span))
        self.acknowledged += [("traced", f"t{number}")]

    def _post(self, route, body):
        def is_acknowledged():
            headers = {"Authorization": f"Bearer {self.onmission.token}", "Content-Type": "application/json"}
            try:
                with closing(HTTPConnection(self.onmission.url.removeprefix("http://"))) as connection:
                    connection.request("POST", route, body, headers)
                    status = connection.getresponse().status
            except (OSError, HTTPException):
                status = None
            if status in (200, 202):
                return True
            self.refusals[route, status] += 1
            assert self._stop.is_set() or not self._abandon.is_set(), "The test has ended."
            return False

        wait_for(is_acknowledged, "an acknowledgement")

    def _answer(self, asked):
        if f"order {_HELD}" in asked.user:
            self._model_may_answer.wait(180)
        return FINE

    def _count(self, rows):
        return self.onmission.query(f"SELECT count(*) FROM {rows}")[0][0]

    def _sent_alerts(self):
        return self._count("alerts_notification WHERE sent_at IS NOT NULL")
