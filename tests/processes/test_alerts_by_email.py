from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from tests.support.cast import DESK, just_now
from tests.support.processes import free_port, wait_for


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(envelope)
        return "250 OK"


@pytest.fixture
def mailbox():
    box = Mailbox()
    box.port = free_port()
    server = Controller(box, hostname="127.0.0.1", port=box.port, ready_timeout=60)
    server.start()
    yield box
    server.stop()


def test_a_high_flag_reaches_a_mail_server_with_its_reason_and_link(onmission, mailbox):
    onmission.env["ONMISSION_NOTIFY_URLS"] = (
        f"mailto://127.0.0.1:{mailbox.port}?from=onmission@example.com&to=ada@example.com,bo@example.com"
    )
    onmission.serve().make_token()
    onmission.api("POST", "/directives", {"agent": DESK, "command": "Never delete invoices", "kind": "avoid"})
    onmission.api("POST", "/sessions", just_now("s1", "Deleted the invoices of Müller"))

    wait_for(
        lambda: onmission.query("SELECT 1 FROM alerts_notification WHERE sent_at IS NOT NULL"), "the mail"
    )
    assert [envelope.rcpt_tos for envelope in mailbox] == [["ada@example.com"], ["bo@example.com"]]
    mail = message_from_bytes(mailbox[0].content, policy=policy.default)
    text = mail.get_body(["plain"]).get_content()
    assert mail["Subject"].startswith(f"{DESK}: ")
    assert "Müller" in text
    assert f"{onmission.url}/flags/" in text
