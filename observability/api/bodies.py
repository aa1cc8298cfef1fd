"""Request bodies that are read by the same code as files, and so get the same errors."""

import io
from typing import Any

from django.http import HttpRequest

from agents.readers.lines import lines_of
from agents.readers.problems import BadInputError, Problem
from agents.readers.records import Record, records_in


def records_sent(request: HttpRequest) -> list[Record]:
    if not request.body.strip():
        raise BadInputError(Problem("is empty; send JSON", "body"))
    found = list(records_in(lines_of(io.BytesIO(request.body))))
    if problems := [item for item in found if isinstance(item, Problem)]:
        raise BadInputError(*problems)
    return [item for item in found if isinstance(item, Record)]


def documented(description: str, example: Any) -> dict[str, Any]:
    """OpenAPI for a body that is one object or an array of them."""
    one = {"type": "object"}
    content = {"schema": {"oneOf": [one, {"type": "array", "items": one}]}, "example": example}
    return {
        "requestBody": {
            "required": True,
            "description": description,
            "content": {"application/json": content},
        }
    }
