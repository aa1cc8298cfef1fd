import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from observability.scoring.spreadsheet import csv_lines


def download(text: str, name: str, media_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{media_type}; charset=utf-8", headers=headers)


def markdown_file(request: HttpRequest, template: str, context: dict[str, Any], name: str) -> HttpResponse:
    """A template as a Markdown download. It must pass agents' and people's text through `md`."""
    text = re.sub(r"\n{3,}", "\n\n", render_to_string(template, context, request)).strip() + "\n"
    return download(text, f"{name}.md", "text/markdown")


def csv_file(rows: Iterable[Sequence[object]], name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return StreamingHttpResponse(csv_lines(rows), content_type="text/csv; charset=utf-8", headers=headers)
