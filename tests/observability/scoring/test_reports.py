import csv
import io

import pytest

from agents.models import Session
from observability.scoring.models import Flag
from observability.scoring.reports import all_reports, write_csv
from observability.scoring.triage import decide_flag
from tests.support.cast import STRAY, assign, scored, session

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("note", "cell"), [('café, "table 4"\ndone', 'café, "table 4"\ndone'), ("=2+2", "'=2+2"), ("@x", "'@x")]
)
def test_a_note_comes_back_as_the_same_text_and_never_as_a_formula(note, cell):
    assign()
    scored(session(0, STRAY))
    decide_flag(Flag.objects.get(), state="confirmed", note=note, author="boss")
    out = io.StringIO(newline="")
    write_csv(all_reports(Session.objects.all()), out)
    assert out.getvalue().startswith("\ufeffagent,")
    (row,) = csv.DictReader(io.StringIO(out.getvalue(), newline=""))
    assert (row["notes"], row["unmatched_work"], row["cost_usd"]) == (cell, STRAY, "")
