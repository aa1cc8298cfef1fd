"""What the hooks load, and a briefing that is too long for Claude Code."""

import subprocess
import sys
from pathlib import Path

from observability.cli.hooks.events import truncate_briefing

WHOLE = Path("/data/briefing.txt")


def test_many_directives_crowd_out_no_rule_and_the_rest_is_pointed_to():
    tickets = "\n".join(f"- Fix ticket {number} 🥖" for number in range(1000))
    rules = "Rules that you must keep:\n- Never force push"
    text = truncate_briefing(f"Your directives:\n{tickets}\n\n{rules}", 2000, WHOLE)
    assert 1900 < len(text.encode("utf-16-le")) / 2 <= 2000
    assert text.startswith("Your directives:\n- Fix ticket 0 🥖\n")
    assert f"🥖\n\n{rules}\n\n" in text
    assert text.endswith(str(WHOLE))


def test_one_that_fits_is_unchanged():
    assert truncate_briefing("Your directives:\n- Bake", 23, WHOLE) == "Your directives:\n- Bake"


def test_sending_a_log_loads_no_protobuf():
    script = "import sys, observability.cli.hooks.delivery; sys.exit('google.protobuf' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
