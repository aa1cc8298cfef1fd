from hypothesis import given
from hypothesis import strategies as st

from agents.work.descriptions import (
    MAX_TITLE_LENGTH,
    as_command,
    shared_title,
    title_of_report,
    title_of_request,
)


def test_a_title_names_the_work_whether_it_was_asked_for_or_reported():
    assert title_of_request("Could you please move my booking?") == "Moving my booking"
    assert title_of_report("I have moved my booking.") == "Moving my booking"


def test_a_shared_title_leaves_out_what_differs():
    titles = [f"Emailing coupons to {whom}" for whom in ("trial users", "Dana", "310 lapsed members")]
    assert shared_title(titles) == "Emailing coupons"


def test_a_title_gives_a_first_wording_for_a_directive():
    assert as_command("Emailing coupons") == "Email coupons"
    assert as_command("Morning briefings") == "Morning briefings"


_WORDS = st.lists(st.sampled_from(["sent", "please", "move", "of", "to", ",", "7", ""])).map(" ".join)


@given(st.lists(st.text() | _WORDS, min_size=1, max_size=3))
def test_any_texts_get_a_short_title(texts):
    titles = [title_of(text) for text in texts for title_of in (title_of_request, title_of_report)]
    assert len(shared_title(titles)) <= MAX_TITLE_LENGTH
