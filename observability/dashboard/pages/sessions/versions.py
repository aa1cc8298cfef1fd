"""The page of a session's earlier version."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from agents.models import Session
from observability.dashboard.pages.sessions.transcripts import MESSAGES_PER_PAGE, SPEAKERS, whole_text
from observability.dashboard.requests import paged


def version(request: HttpRequest, session_pk: int, pk: int) -> HttpResponse:
    version = get_object_or_404(get_object_or_404(Session, pk=session_pk).versions, pk=pk)
    earlier, left_out = version.as_transcript(), set(version.left_out if version.fingerprint else [])
    page = paged(request, list(version.numbered_messages().items()), MESSAGES_PER_PAGE)
    steps = [
        {
            "number": number,
            "speaker": SPEAKERS[message.speaker],
            "text": whole_text(message),
            "left_out": number in left_out,
        }
        for number, message in page
    ]
    context = {
        "session": version.session,
        "version": version,
        "earlier": earlier,
        "page": page,
        "steps": steps,
    }
    return render(request, "session_version.html", context)
