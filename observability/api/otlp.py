"""OTLP/HTTP. It stands outside the JSON API, since the specification fixes its bodies and its errors."""

import logging
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc import code_pb2  # type: ignore[import-untyped]
from google.rpc.status_pb2 import Status  # type: ignore[import-untyped]
from ninja.errors import HttpError
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from agents.actions import AgentErasedError
from agents.readers.otlp.conventions import steps_in
from agents.readers.otlp.conversations import NAMELESS
from agents.readers.otlp.span import Span
from agents.readers.otlp.wire import (
    TooLargeError,
    inflated,
    logs_in_protobuf,
    spans_in_json,
    spans_in_protobuf,
)
from agents.readers.problems import BadInputError
from agents.spans.intake import receive_steps
from observability.accounts.models import Token
from observability.api.auth import AnyToken
from observability.api.errors import RETRY_AFTER_SECONDS
from observability.scoring.backlog import WAIT_SECONDS, BacklogFullError, refuse_if_full

logger = logging.getLogger(__name__)

JSON, PROTOBUF = "application/json", "application/x-protobuf"

_NO_TOKEN = "Authorization: must be `Bearer TOKEN`, with a token from the Connect page"
_PROTOBUFS = (PROTOBUF, "application/protobuf")
_CODES = {
    401: code_pb2.UNAUTHENTICATED,
    403: code_pb2.PERMISSION_DENIED,
    429: code_pb2.RESOURCE_EXHAUSTED,
    503: code_pb2.UNAVAILABLE,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    405: {"Allow": "POST"},
    429: {"Retry-After": str(WAIT_SECONDS)},
    503: {"Retry-After": str(RETRY_AFTER_SECONDS)},
}


def _otlp_view(receive: Callable[[HttpRequest, Token], Message]) -> Callable[[HttpRequest], HttpResponse]:
    """A view that runs `receive`, and turns its errors into OTLP responses. 200 means committed."""

    @login_not_required
    @csrf_exempt
    @wraps(receive)
    def view(request: HttpRequest) -> HttpResponse:
        try:
            return _answer(request, 200, receive(request, _authorised(request)))
        except HttpError as error:
            return _refusal(request, error.status_code, error.message)
        except AgentErasedError:
            return _refusal(request, 401, _NO_TOKEN)
        except BacklogFullError as error:
            return _refusal(request, 429, str(error))
        except RequestDataTooBig:
            return _refusal(request, 413, "body: is over 64 MiB; send fewer at a time")
        except BadInputError as error:
            return _refusal(request, 413 if isinstance(error, TooLargeError) else 400, str(error))
        except (DatabaseError, InterfaceError, OSError) as error:  # After a 500, an exporter gives up.
            logger.warning("Could not store spans: %s", error)
            return _refusal(request, 503, "The database is busy or unavailable, and nothing was stored.")

    return view


@_otlp_view
def export_traces(request: HttpRequest, token: Token) -> Message:
    refusals = _store(request, token, spans_in_protobuf)
    return ExportTraceServiceResponse(partial_success=_partial_success("rejected_spans", refusals))


@_otlp_view
def export_logs(request: HttpRequest, token: Token) -> Message:
    """Store log records. Those not about a model do not count as refused, or exporters would warn."""
    refusals = _store(request, token, logs_in_protobuf)
    return ExportLogsServiceResponse(partial_success=_partial_success("rejected_log_records", refusals))


@_otlp_view
def export_metrics(request: HttpRequest, token: Token) -> Message:
    """Accept metrics and drop them. Exporters send every signal to one address, and log any error."""
    return ExportMetricsServiceResponse()


def _authorised(request: HttpRequest) -> Token:
    token = AnyToken()(request)
    if token is None:
        raise HttpError(401, _NO_TOKEN)
    if request.method != "POST":
        raise HttpError(405, "Send it with POST.")
    if request.content_type not in (JSON, *_PROTOBUFS):
        raise HttpError(415, f"Content-Type: must be {PROTOBUF} or {JSON}")
    return token


def _store(request: HttpRequest, token: Token, in_protobuf: Callable[[bytes], Iterable[Span]]) -> list[str]:
    """Store the body's spans or log records, and return the cause of each one that was refused."""
    decode = spans_in_json if request.content_type == JSON else in_protobuf
    refuse_if_full([token.agent.name] if token.agent else [])  # Before the work of reading the body.
    steps, refusals = steps_in(decode(_plain_body(request)))
    if not token.agent:
        refuse_if_full(step.agent or step.service or NAMELESS for step in steps)
    receive_steps(steps, token.agent)
    return refusals


def _partial_success(counted_as: str, refusals: list[str]) -> Any:
    causes = "; ".join(list(dict.fromkeys(refusals))[:5])
    return {counted_as: len(refusals), "error_message": causes} if refusals else None


def _plain_body(request: HttpRequest) -> bytes:
    encoding = request.headers.get("Content-Encoding", "").strip().lower()
    if encoding in ("gzip", "x-gzip", "deflate"):
        return inflated(request.body, deflate=encoding == "deflate")
    if encoding not in ("", "identity"):
        raise HttpError(415, "Content-Encoding: must be gzip or deflate, or be left out")
    return request.body


def _refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    return _answer(
        request, status, Status(code=_CODES.get(status, code_pb2.INVALID_ARGUMENT), message=message)
    )


def _answer(request: HttpRequest, status: int, body: Message) -> HttpResponse:
    headers = _HEADERS.get(status)
    if request.content_type in _PROTOBUFS:
        return HttpResponse(body.SerializeToString(), PROTOBUF, status, headers=headers)
    return HttpResponse(MessageToJson(body, indent=None), JSON, status, headers=headers)
