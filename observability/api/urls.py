"""The API's routers and error handlers, and the OTLP, health and metrics addresses."""

from importlib.metadata import version
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI

from observability.api import (
    agents,
    briefing,
    directives,
    errors,
    flags,
    guard,
    health,
    reviews,
    scores,
    sessions,
    work,
)
from observability.api.auth import ManagerToken
from observability.api.health import metrics
from observability.api.otlp import export_logs, export_metrics, export_traces

api = NinjaAPI(
    title="Onmission",
    version=version("onmission"),
    auth=ManagerToken(),
    urls_namespace="api",
    # The interactive pages would load scripts from a CDN, and the schema needs a token like any route.
    docs_url=None,
    openapi_url=None,
)
for subject in (health, sessions, scores, directives, work, agents, flags, reviews, briefing, guard):
    api.add_router("", subject.router)
for error in errors.HANDLED:
    api.add_exception_handler(error, errors.error_response)


@api.get("/openapi.json", include_in_schema=False)
def openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse(api.get_openapi_schema())


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return errors.error_response(request, Http404())


routes: list[Any] = [*api.urls[0], re_path("", no_such_route)]
for route in routes:
    # Tokens guard these, not the sign-in page.
    route.callback = login_not_required(errors.with_json_405(route.callback))

urlpatterns = [
    path("v1/traces", export_traces, name="traces"),
    path("v1/logs", export_logs),
    path("v1/metrics", export_metrics),
    path("healthz", health.healthz),
    path("metrics", metrics, name="metrics"),
    path("api/v1/", (routes, "ninja", api.urls_namespace)),
]
