import pytest

from agents.text import value_in


def test_data_as_python_prints_it_is_read():
    data = {"name": 'O\'Neil\t"Jo"\xa0', "paid": True, "note": None, "path": "C:\\new"}
    assert value_in(repr(data | {"size": (2, 3)})) == data | {"size": [2, 3]}


@pytest.mark.parametrize("text", ["Done", "1, 2", "{1, 2}", "[open('x')]", "{'cut': 'sho", "[" * 5000])
def test_any_other_text_has_no_value(text):
    assert value_in(text) is None
