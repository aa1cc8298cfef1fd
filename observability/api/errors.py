"""Errors as JSON that names the field and the cause."""

import logging
from collections.abc import Callable, Sequence
from functools import wraps

from django.core.exceptions import BadRequest, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError

from agents.actions import AgentErasedError
from agents.database import DATABASE_FAULTS
from agents.readers.problems import BadInputError, Problem, cause_of, field_name
from observability.scoring.backlog import WAIT_SECONDS, BacklogFullError

logger = logging.getLogger(__name__)

MAX_PROBLEMS = 50
RETRY_AFTER_SECONDS = 2
HANDLED = (
    AgentErasedError,
    BacklogFullError,
    BadInputError,
    BadRequest,
    ValidationError,
    HttpError,
    Http404,
    RequestDataTooBig,
    *DATABASE_FAULTS,
)


def refusal(status: int, problems: Sequence[Problem], headers: dict[str, str] | None = None) -> HttpResponse:
    shown = problems[:MAX_PROBLEMS]
    errors = [{"field": one.field or None, "line": one.line, "cause": one.cause} for one in shown]
    return JsonResponse(
        {"detail": "; ".join(map(str, shown)), "errors": errors}, status=status, headers=headers
    )


def error_response(request: HttpRequest, error: object) -> HttpResponse:
    match error:
        case BadInputError():
            return refusal(400, error.problems)
        case BadRequest():
            return refusal(400, [Problem(str(error))])
        case ValidationError():
            return refusal(400, [Problem(cause_of(one), _field(one["loc"])) for one in error.errors])
        case AuthenticationError() | AgentErasedError():
            problem = Problem(
                "must be `Bearer TOKEN`, with a token from the Connect page or from Settings", "Authorization"
            )
            return refusal(401, [problem], {"WWW-Authenticate": "Bearer"})
        case HttpError():
            return refusal(error.status_code, [Problem(error.message)])
        case BacklogFullError():
            return refusal(429, [Problem(str(error))], {"Retry-After": str(WAIT_SECONDS)})
        case Http404():
            return refusal(404, [Problem(f"There is nothing at {request.path}.")])
        case RequestDataTooBig():
            advice = "Send less at a time, and a longer session by itself, uncompressed."
            return refusal(413, [Problem(f"The request is over 64 MiB. {advice}")])
    logger.warning("The database is unavailable: %s", error)
    problem = Problem("The database is busy or unavailable, and nothing was stored. Send it again.")
    return refusal(503, [problem], {"Retry-After": str(RETRY_AFTER_SECONDS)})


def with_json_405(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Turn a view's 405 into a JSON error. django-ninja sends plain text, without asking any handler."""

    @wraps(view)
    def explained(request: HttpRequest, **path: object) -> HttpResponse:
        response = view(request, **path)
        if response.status_code != 405:
            return response
        return refusal(405, [Problem(f"This route takes {response['Allow']}.")], {"Allow": response["Allow"]})

    return explained


def _field(location: Sequence[str | int]) -> str:
    # django-ninja puts the part of the request first and, for a body, the view's argument after it.
    return field_name(location[2:] if location[0] == "body" else location[1:]) or "body"
