"""How much one export request may hold. Exporters send 512 spans at a time unless told otherwise."""

from agents.readers.problems import BadInputError, Problem

MAX_SPANS = 100_000
_MAX_MARKS = 4_000_000


class TooLargeError(BadInputError):
    """An export request is over a limit. Exporters send 512 spans at a time unless told otherwise."""

    def __init__(self, cause: str) -> None:
        super().__init__(Problem(f"{cause}; send fewer at a time", "body"))


def refuse_crowded(body: bytes, marks: bytes) -> None:
    """Refuse a body with too many `marks` of values: parsed, an empty object takes 100 times its size."""
    if len(body) > _MAX_MARKS and len(body) - len(body.translate(None, marks)) > _MAX_MARKS:
        raise TooLargeError(f"holds too many values: the limit is {_MAX_MARKS:,}")
