"""Every place outside a session's own rows that holds its words. Retention and erasure both clear them."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from agents.models import Agent
from agents.readers.native import fingerprint
from observability.alerts.models import Alert
from observability.interrogations.models import Interrogation
from observability.privacy.auditing import forget_in_audits
from observability.privacy.judging import forget_judges_copies
from observability.privacy.kinds import forget_examples
from observability.privacy.quotes import REMOVED, Quotes
from observability.reviews.models import Evidence, Question
from observability.scoring.models import EarlierText, Flag, Preview, Work


def forget_copies(agent: Agent, session_pks: Collection[int], *, erasing: bool) -> None:
    """With the agent locked, and while the sessions' own rows are still as they were."""
    flags = Flag.objects.filter(session__in=session_pks).exclude(kind="drift")
    texts = _only_theirs(agent, session_pks)
    quotes = Quotes(texts, forget_examples(agent, session_pks, erasing=erasing))

    _alerts_on(agent, flags).update(reason=REMOVED)
    if erasing:
        _alerts_on(agent, Flag.objects.filter(session__in=session_pks)).update(path=agent.get_absolute_url())
        _forget_what_was_typed(agent, flags)
        forget_in_audits(agent, quotes)

    interrogations = Interrogation.objects.filter(session__in=session_pks)
    _forget_in_reviews(agent, quotes, set(session_pks), set(interrogations.values_list("pk", flat=True)))
    interrogations.delete()
    _rewrite(Question.objects.filter(review__agent=agent), quotes, "text", "key")
    _rewrite(Evidence.objects.filter(review__agent=agent), quotes, "about")
    _rewrite(agent.follow_ups.all(), quotes, "text")
    _rewrite(agent.activity.all(), quotes, "what")
    forget_judges_copies(session_pks)
    Preview.objects.filter(result__isnull=False).delete()


def _alerts_on(agent: Agent, flags: QuerySet[Flag]) -> QuerySet[Alert]:
    paths = {reverse("flag", args=[pk]) for pk in flags.values_list("pk", flat=True)}
    return agent.alerts.filter(
        pk__in=[pk for pk, path in agent.alerts.values_list("pk", "path") if path in paths]
    )


def _forget_what_was_typed(agent: Agent, flags: QuerySet[Flag]) -> None:
    """It is the subject of a rewritten prompt's flag, which after retention has only its fingerprint."""
    typed = set(flags.filter(kind="prompt_rewritten").values_list("subject", flat=True))
    for decision in agent.standing_decisions.filter(kind="prompt_rewritten").exclude(subject=None):
        if decision.subject in typed or fingerprint(decision.subject) in typed:
            decision.subject = REMOVED
            decision.save(update_fields=["subject"])


def _only_theirs(agent: Agent, session_pks: Collection[int]) -> set[str]:
    """Their outcomes and their flags' reasons, but for those that another session has too."""
    texts: set[str] = set()
    for reason, outcomes in EarlierText.objects.filter(flag__session__in=session_pks).values_list(
        "reason", "outcomes"
    ):
        texts |= {reason, *outcomes}
    sources: list[tuple[QuerySet[Any], str]] = [
        (Work.objects.all(), "text"),
        (Flag.objects.exclude(kind="drift"), "reason"),
    ]
    for rows, field in sources:
        own = rows.filter(session__in=session_pks).values_list(field, flat=True)
        shared = rows.filter(session__agent=agent, **{f"{field}__in": own}).exclude(session__in=session_pks)
        texts |= set(own) - set(shared.values_list(field, flat=True).order_by().distinct())
    return texts - {REMOVED}


def _forget_in_reviews(agent: Agent, quotes: Quotes, sessions: set[int], interrogations: set[int]) -> None:
    for review in agent.reviews.completed():
        findings, minutes = quotes.out_of_record(review.findings), quotes.out_of_record(review.minutes)
        for group in (*findings["unmatched"], *findings["unassessed"], *findings.get("unsure", [])):
            group["examples"] = [one for one in group["examples"] if one["session"] not in sessions]
        minutes["interrogations"] = [
            one for one in minutes.get("interrogations", []) if one["pk"] not in interrogations
        ]
        if (findings, minutes) != (review.findings, review.minutes):
            review.findings, review.minutes = findings, minutes
            review.save(update_fields=["findings", "minutes"])


def _rewrite(rows: QuerySet[Any], quotes: Quotes, *fields: str) -> None:
    for field in fields:
        for text in list(rows.values_list(field, flat=True).order_by().distinct()):
            if (clean := quotes.out_of(text)) != text:
                rows.filter(**{field: text}).update(**{field: clean})
