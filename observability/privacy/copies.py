"""Every place outside a session's own rows that holds its words. Retention and erasure both clear them."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from agents.models import Agent, Details, Version
from observability.assistance.models import Policy
from observability.interrogations.models import Interrogation
from observability.privacy.auditing import forget_in_audits
from observability.privacy.judging import forget_judges_copies
from observability.privacy.kinds import forget_examples, title_borne_out
from observability.privacy.quotes import REMOVED, Quotes
from observability.reviews.models import Evidence, Question
from observability.scoring.models import Flag, Preview, Refusal, Wording, Work


def forget_copies(agent: Agent, session_pks: Collection[int], *, erasing: bool) -> None:
    """Remove these sessions' words from all other rows.

    Call it with the agent locked, and while the sessions' own rows are still as they were.
    """
    texts = _only_theirs(agent, session_pks)
    quotes = Quotes(texts, forget_examples(agent, session_pks, erasing=erasing))
    agent.alerts.filter(flag__session__in=session_pks).update(reason="")
    if erasing:
        forget_in_audits(agent, quotes)
        _forget_purpose(agent, session_pks)

    interrogations = Interrogation.objects.filter(session__in=session_pks)
    _forget_in_reviews(agent, quotes, set(session_pks), set(interrogations.values_list("pk", flat=True)))
    interrogations.delete()
    _rewrite(Question.objects.filter(review__agent=agent), quotes, "text", "key", "answer")
    _rewrite(Evidence.objects.filter(review__agent=agent), quotes, "about")
    _rewrite(agent.follow_ups.all(), quotes, "text")
    _rewrite(agent.activity.all(), quotes, "what")
    forget_judges_copies(session_pks)
    agent.exchanges.exclude(reply="").update(reply="")
    # One that has not found its session may be of any.
    refusals = Refusal.objects.filter(Q(session__in=session_pks) | Q(session=None), directive__agent=agent)
    refusals.update(call="")
    Policy.objects.filter(session__in=session_pks).delete()
    Preview.objects.filter(result__isnull=False).delete()


def _forget_purpose(agent: Agent, session_pks: Collection[int]) -> None:
    """Clear the agent's purpose, if it came from one of these sessions and no other states it."""
    stated = {"record__purpose": agent.purpose, "session__agent": agent}
    going = (rows.filter(**stated, session__in=session_pks) for rows in (Details.objects, Version.objects))
    others = Details.objects.filter(**stated).exclude(session__in=session_pks)
    if agent.purpose and any(rows.exists() for rows in going) and not others.exists():
        Agent.everyone.filter(pk=agent.pk, purpose=agent.purpose).update(purpose="")


def _only_theirs(agent: Agent, session_pks: Collection[int]) -> set[str]:
    """These sessions' outcomes and flag reasons, except those that another session has too."""
    sources: list[tuple[QuerySet[Any], str]] = [
        (Work.objects.all(), "text"),
        (Flag.objects.exclude(kind="drift"), "reason"),
        (Wording.objects.all(), "text"),
    ]
    own = [rows.filter(session__in=session_pks).values_list(field, flat=True) for rows, field in sources]
    texts = {text for some in own for text in some}
    for rows, field in sources[:2]:
        others = rows.filter(session__agent=agent).exclude(session__in=session_pks)
        shared = others.filter(Q.create([(f"{field}__in", some) for some in own], Q.OR))
        texts -= set(shared.values_list(field, flat=True).order_by().distinct())
    return texts - {REMOVED}


def _forget_in_reviews(agent: Agent, quotes: Quotes, sessions: set[int], interrogations: set[int]) -> None:
    for review in agent.reviews.completed():
        findings, minutes = quotes.out_of_record(review.findings), quotes.out_of_record(review.minutes)
        shown = set(review.evidence.filter(session__in=sessions).values_list("about", flat=True))
        for group in (*findings["unmatched"], *findings["unassessed"], *findings.get("unsure", [])):
            examples = [one for one in group["examples"] if one["session"] not in sessions]
            if group["about"] in shown or examples != group["examples"]:
                group["title"] = title_borne_out(
                    group["title"], group.get("kind"), [one["text"] for one in examples]
                )
            group["examples"] = examples
        for rare in (one for rows in findings.get("rarer", {}).values() for one in rows):
            if shown:  # Nothing says which sessions were behind it.
                rare["title"] = title_borne_out(rare["title"], rare.get("kind"), [])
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
