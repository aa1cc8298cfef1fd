import pytest

from agents.language.terms import is_foreign


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Where is my order?", False),
        ("Refund order 5", False),
        ("Email dan@acme.com", False),
        ("Check www.laden.de", False),
        ("Friday", False),
        ("Cancel José", False),
        ("Anula el pedido", True),
        ("Bitte die Bestellung stornieren", True),
        ("取消订单", True),
    ],
)
def test_a_text_is_foreign_only_where_it_shows_another_language(text, foreign):
    assert is_foreign(text) == foreign
