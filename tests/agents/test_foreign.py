import pytest

from agents.foreign import is_foreign, reads_as_english


@pytest.mark.parametrize(
    ("text", "english", "foreign"),
    [
        ("Where is my order?", True, False),
        ("Refund order 5", True, False),
        ("Email dan@acme.com", True, False),
        ("Check www.laden.de", True, False),
        ("Friday", False, False),
        ("Cancel José", False, False),
        ("Anula el pedido", False, True),
        ("Bitte die Bestellung stornieren", False, True),
        ("取消订单", False, True),
    ],
)
def test_a_text_is_english_foreign_or_too_short_to_tell(text, english, foreign):
    assert (reads_as_english(text), is_foreign(text)) == (english, foreign)
