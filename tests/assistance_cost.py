"""Counts what `onmission check FILE --assist` sends, against a stand-in for the model on loopback.

    python -m tests.assistance_cost FILE

The stand-in changes no tool or directive, as a real model may. Tokens are the product's own estimate.
"""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from observability.config import JudgeSettings
from observability.llm import Prompt, expected_usage
from tests.support.model_server import serving_models
from tests.support.processes import ONMISSION
from tests.support.questions import Script, matching

MODEL = JudgeSettings().model


def count(path):
    """How many sessions there are, and the calls by topic."""
    with serving_models() as server, TemporaryDirectory() as folder:
        server.answer = script = Script({"matches": matching({}, sure=False)})
        env = os.environ | server.environment | {"ONMISSION_DATA_DIR": folder}
        command = [ONMISSION, "check", path, "--assist", "--model", MODEL, "--json"]
        reports = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout
    return len(reports.splitlines()), script.asked


def main(path):
    sessions, asked = count(path)
    scale, in_doubt = 1000 / sessions, asked.pop("sessions", [])
    once = [call for calls in asked.values() for call in calls]
    rows = {"Tools, kinds and directives": once, "Sessions in doubt": in_doubt}
    sys.stdout.write(f"For 1,000 sessions, from {sessions:,}:\n")
    for title, calls in rows.items():
        usage = expected_usage(MODEL, [Prompt(one.system, one.user) for one in calls])
        sys.stdout.write(
            f"{title}: {len(calls) * scale:,.0f} calls, {usage.input_tokens * scale:,.0f} tokens in, "
            f"{usage.output_tokens * scale:,.0f} out, ${usage.cost_usd * scale:.3f}\n"
        )


if __name__ == "__main__":
    main(sys.argv[1])
