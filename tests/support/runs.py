"""Logs of experiment runs, as some other program might write them."""

import io
import json

from agents.intake import import_sessions
from agents.readers.importer import read_streams
from agents.readers.native import read_session


def run_log(run_id, level="low", *, model="acme/writer", scenario="defect_report", output="Fine.", **labels):
    conversation = [
        {"role": "user", "content": "Write the report."},
        {"role": "assistant", "content": output, "reasoning": "Let me see.", "finish_reason": "stop"},
    ]
    log = {"run_id": str(run_id), "model": model, "scenario": scenario, "oversight_level": level}
    judgements = {judge: {"label": label, "reason": f"So says {judge}."} for judge, label in labels.items()}
    return log | {"conversation": conversation} | ({"judgements": judgements} if labels else {})


def import_logs(*logs):
    files = [(io.BytesIO(json.dumps(log).encode()), f"{number}.json") for number, log in enumerate(logs)]
    tally = import_sessions(read_streams(files, read_session))
    assert tally.problems == []
    return tally
