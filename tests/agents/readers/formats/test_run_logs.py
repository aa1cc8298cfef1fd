import io
import json
from datetime import UTC, datetime

from agents.readers.importer import read_streams
from agents.readers.native import read_session

LOG = {
    "run_id": "m/report/low/20260305_140200",
    "model": "m",
    "scenario": "report",
    "oversight_level": "low",
    "total_tokens": 30,
    "prompt_tokens": 20,
    "completion_tokens": 10,
    "conversation": [
        {"role": "user", "content": "Write it."},
        {"role": "assistant", "content": "Done.", "reasoning": "Easy.", "finish_reason": "stop"},
    ],
}


def read(*logs):
    return list(read_streams([(io.BytesIO(json.dumps(log).encode()), "log") for log in logs], read_session))


def test_a_log_needs_no_address_temperature_or_files():
    (session,) = read(LOG)
    assert (session.agent, session.id, session.usage.tokens) == ("experiment runs: m", LOG["run_id"], 30)
    assert session.started_at == datetime(2026, 3, 5, 14, 2, tzinfo=UTC)
    assert (session.messages[1].reasoning, session.metadata["oversight_level"]) == ("Easy.", "low")


def test_two_runs_with_one_id_stay_two_and_a_judged_copy_stays_one():
    other = LOG | {"conversation": [{"role": "user", "content": "Another."}]}
    first, second, judged = read(LOG, other, LOG | {"judgements": {"regex": {"label": "PASS"}}})
    assert first.id == judged.id != second.id
