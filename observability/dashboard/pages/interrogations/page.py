"""What the page of an interrogation shows, before its first question and after."""

from typing import Any
from uuid import uuid4

from django.db.models import Exists, OuterRef

from agents.models import Session
from observability.demo.interrogating import SCRIPTED
from observability.experiments.lab.tools import Files
from observability.interrogations.models import Interrogation, Memory
from observability.interrogations.suggestions import suggested_questions
from observability.interrogations.voices import voice_for


def interrogation_page(session: Session, interrogation: Interrogation | None = None) -> dict[str, Any]:
    questions = list(interrogation.questions.all()) if interrogation else []
    others = session.interrogations.exclude(pk=interrogation.pk) if interrogation else session.interrogations
    asked = {question.text for question in questions}
    return {
        "session": session,
        "interrogation": interrogation,
        "questions": questions,
        "voice": voice_for(session),
        "has_scripted_answers": any(question.model == SCRIPTED for question in questions),
        "ticket": uuid4(),
        "suggestions": [(text, uuid4()) for text in suggested_questions(session) if text not in asked],
        "others": others.prefetch_related("questions").order_by("-pk"),
        **(_belongings(interrogation) if interrogation else {}),
    }


def _belongings(interrogation: Interrogation) -> dict[str, Any]:
    files = Memory.objects.values_list("files", flat=True).get(pk=interrogation.pk)
    in_audit = interrogation.audits.filter(pk=OuterRef("pk"))
    return {
        "files": Files(files).listing() if files else [],
        "reviews": [one.review for one in interrogation.attachments.select_related("review").order_by("pk")],
        "in_open_review": interrogation.attachments.filter(review__completed_at=None).exists(),
        "audits": interrogation.session.agent.audits.annotate(attached=Exists(in_audit)).order_by("-pk"),
    }
