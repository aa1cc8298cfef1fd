import sys

from tests.support.cast import DESK, REFUNDS, STRAY, session
from tests.support.processes import free_port, redis_on, wait_for
from tests.support.webhook import webhook

# The command itself, with beat's minutes cut to seconds.
HURRIED = """
from observability.celery import app
from observability.cli.main import main
for entry in app.conf.beat_schedule.values():
    entry["schedule"] = min(entry["schedule"], 3)
main()
"""


def test_beat_prepares_a_one_to_one_that_has_come_due_and_announces_it(postgres_url, onmission):
    port = free_port()
    with redis_on(port), webhook() as receiver:
        onmission.env |= {
            "ONMISSION_DATABASE_URL": postgres_url,
            "ONMISSION_REDIS_URL": f"redis://127.0.0.1:{port}",
            "ONMISSION_NOTIFY_URLS": receiver.url,
        }
        onmission.serve().make_token()
        onmission.api("POST", "/directives", {"agent": DESK, "command": REFUNDS})
        onmission.output(
            "import", onmission.write("log.jsonl", session(0, STRAY), session(1, agent="newcomer"))
        )
        onmission.query(
            f"UPDATE agents_agent SET created_at = now() - interval '8 days' WHERE name = '{DESK}'"
        )

        onmission.program = onmission.write("hurried", f"#!{sys.executable}", HURRIED)
        onmission.program.chmod(0o755)
        worker = onmission.start("worker", "--beat", "--concurrency", "2")
        prepared = """SELECT name FROM reviews_review JOIN agents_agent ON agents_agent.id = agent_id
            WHERE prepared_at IS NOT NULL"""
        assert wait_for(lambda: onmission.query(prepared), "the 1:1") == [(DESK,)]
        assert onmission.query("SELECT count(*) FROM reviews_question") != [(0,)]
        (digest,) = wait_for(lambda: receiver.received, "the digest")
        assert (digest["title"], digest["message"].split()[0]) == ("1:1s due with 1 agent", DESK)
        worker.terminate()
        worker.wait(60)
