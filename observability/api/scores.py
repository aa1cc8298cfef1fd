"""The route that takes custom scores."""

from dataclasses import asdict
from functools import partial

from django.http import HttpRequest
from ninja import Router, Status

from agents.custom_scores import receive_scores
from agents.readers.problems import validated
from agents.readers.records import read_all
from agents.transcript import SentScore
from observability.api.bodies import openapi_body, records_sent

router = Router(tags=["Scores"])

_EXAMPLE = {"agent": "support-desk", "id": "thu-1402", "name": "csat", "value": 4, "comment": "Quick"}


@router.post(
    "/scores",
    response={202: dict[str, int]},
    openapi_extra=openapi_body(
        "`agent`, its session's `id`, `name`, `value` and perhaps `comment`.", _EXAMPLE
    ),
)
def send_scores(request: HttpRequest) -> Status[dict[str, int]]:
    """Store one score or an array, all or nothing, before or after their sessions arrive. The latest wins.

    The answer counts those `stored`, those `waiting` for their session, and those whose session was `erased`.
    """
    return Status(202, asdict(receive_scores(read_all(records_sent(request), partial(validated, SentScore)))))
