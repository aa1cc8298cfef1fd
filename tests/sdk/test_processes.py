"""Exits, kills, forks, and processes that share a queue."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.sdk.stand_in import BRIEFING, HANG, Says
from tests.support.processes import PATIENCE_SECONDS

REPORT = """
def report(outcome):
    with onmission.session() as session:
        session.outcome(outcome)
"""


def test_a_script_that_crashes_still_sends_its_session(server, script):
    ran = script("with onmission.session(): 1 / 0")
    assert ran.returncode == 1
    assert server.sessions[0]["metadata"] == {"exception": "ZeroDivisionError: division by zero"}


def test_a_hanging_server_does_not_keep_a_script_from_exiting(server, script):
    server.fault = HANG
    ran = script(f"{REPORT}report('first')", exit_seconds=0.2)
    assert (ran.returncode, "for the next run to send" in ran.stderr) == (0, True)
    server.fault = None
    script("")
    assert set(server.outcomes) == {"first"}


def test_what_a_killed_process_had_ended_is_sent_by_the_next(down, script):
    script(f"{REPORT}import os\nreport('first')\nos.kill(os.getpid(), 9)")
    down.start()
    script("")
    script("")
    assert down.outcomes == ["first"]


def test_processes_that_share_a_queue_send_each_session_once(down, script):
    script(f"{REPORT}for number in range(60): report(f'old {{number}}')")
    down.start()
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(script, [f"{REPORT}report('new {number}')" for number in range(4)]))
    assert [ran.stderr for ran in runs] == [""] * 4
    assert len(down.outcomes) == len(set(down.outcomes)) == 64


@pytest.mark.parametrize("writable", [True, False])
def test_forks_send_their_own_sessions_and_none_twice(server, script, queue_dir, writable):
    if not writable:
        queue_dir.touch()
    ran = script(f"""{REPORT}
import multiprocessing, os
report("parent")
forks = [multiprocessing.get_context("fork").Process(target=report, args=[f"fork {{n}}"]) for n in range(4)]
[fork.start() for fork in forks]
[fork.join() for fork in forks]
""")
    assert ran.returncode == 0
    assert sorted(server.outcomes) == ["fork 0", "fork 1", "fork 2", "fork 3", "parent"]


def test_sending_imports_nothing_that_a_fork_could_interrupt(server, script):
    ran = script(f"""{REPORT}
import sys
before = set(sys.modules)
report("first")
print(onmission.flush({PATIENCE_SECONDS}), set(sys.modules) - before)
""")
    assert ran.stdout == "True set()\n"


def test_a_later_process_has_the_last_briefing(server, tracer, script):
    tracer.briefing()
    server.fault = Says(503)
    assert script("print(onmission.briefing())").stdout.strip() == BRIEFING["text"]


def test_the_tracer_imports_only_the_standard_library(script):
    ran = script("""
        import sys
        files = [getattr(module, "__file__", None) or "" for module in sys.modules.values()]
        print([file for file in files if "site-packages" in file and "site-packages/_" not in file])
    """)
    assert ran.stdout == "[]\n"
