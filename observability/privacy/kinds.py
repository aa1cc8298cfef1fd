"""An agent's kinds of work, which are named after an outcome and keep one as an example."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import F, Value
from django.db.models.functions import Replace

from agents.models import Agent
from agents.search_words import search_words
from agents.text import shorten
from observability.privacy.quotes import REMOVED
from observability.reviews.about import About
from observability.scoring.models import Flag, Work

UNNAMED = "Work whose wording was removed"

_SAMPLE = 200
_STEM = 5


def forget_examples(agent: Agent, session_pks: Collection[int], *, erasing: bool) -> dict[str, str]:
    """Returns the titles that had to go, each with its successor.

    Retention leaves the kinds that a ruling, a follow-up or an audit needs in order to go on working.
    """
    going: dict[str, set[str]] = defaultdict(set)
    for title, text in Work.objects.filter(session__in=session_pks).values_list("group", "text"):
        going[title].add(text)
    if erasing and any(REMOVED in texts for texts in going.values()):
        # Retention took their wording, so any example that no session still has could be theirs.
        for title, text in _unowned_examples(agent):
            if REMOVED in going.get(title, ()):
                going[title].add(text)
    # Work that a directive has since come to cover has no title, though it may have founded a kind.
    if covered := going.pop("", set()):
        for title, text in agent.work_kinds.values_list("title", "text"):
            if text in covered:
                going[title].add(text)
    renamed = {}
    for title in going.keys() - {UNNAMED} - (set() if erasing else _in_use(agent)):
        if (successor := _forget(agent, title, going[title], session_pks, erasing)) != title:
            renamed[title] = successor
            _rename(agent, title, successor)
    return renamed


def _unowned_examples(agent: Agent) -> set[tuple[str, str]]:
    """Each with its kind's title."""
    examples = set(agent.work_kinds.values_list("title", "text"))
    examples |= {(ruling.title, one["text"]) for ruling in agent.rulings.all() for one in ruling.examples}
    work = Work.objects.filter(session__agent=agent, text__in=[text for _, text in examples])
    owned = set(work.values_list("text", flat=True).order_by().distinct())
    return {(title, text) for title, text in examples if text not in owned}


def _in_use(agent: Agent) -> set[str]:
    audited = (one for symptoms in agent.audits.values_list("symptoms", flat=True) for one in symptoms)
    return {
        *agent.rulings.in_force().values_list("title", flat=True),
        *agent.follow_ups.filter(closed_at=None).values_list("group", flat=True),
        *(About.named(symptom).detail for symptom in audited),
    }


def _forget(agent: Agent, title: str, texts: set[str], session_pks: Collection[int], erasing: bool) -> str:
    others = Work.objects.filter(session__agent=agent, group=title).exclude(session__in=session_pks)
    staying = list(others.exclude(text=REMOVED).order_by("-pk").values_list("text", flat=True)[:_SAMPLE])
    private = _words(texts) - _words(staying)

    def successor(topic: str, text: str) -> str | None:
        """The text that a topic goes on with, if it may."""
        if text not in texts or text in staying:
            return text
        return staying[0] if staying and not private & _words([topic]) else None

    for kind in agent.work_kinds.filter(title=title):
        if text := successor(kind.topic, kind.text):
            kind.text = text
            kind.save()
        else:
            kind.delete()
    for ruling in agent.rulings.filter(title=title):
        examples = (one | {"text": successor(**one)} for one in ruling.examples)
        ruling.examples = [one for one in examples if one["text"]]
        ruling.save(update_fields=["examples"])
    # Sessions whose wording has gone are still counted under their kind, while others give it its name.
    if staying and not (erasing and private & _words([title])):
        return title
    heir = agent.work_kinds.filter(title=title).exclude(topic=title).order_by("pk").first()
    return heir.topic if heir else shorten(staying[0], 100) if staying else UNNAMED


def _rename(agent: Agent, old: str, new: str) -> None:
    Work.objects.filter(session__agent=agent, group=old).update(group=new)
    agent.work_kinds.filter(title=old).update(title=new)
    agent.rulings.filter(title=old).update(title=new)
    stopped = Flag.objects.filter(session__agent=agent, kind="stopped_work")
    twins = stopped.filter(subject=new[:200]).values("session")
    stopped.filter(subject=old[:200], session__in=twins).delete()
    stopped.filter(subject=old[:200]).update(
        subject=new[:200], reason=Replace(F("reason"), Value(f"“{old}”"), Value(f"“{new}”"))
    )
    agent.standing_decisions.filter(kind="stopped_work", subject=old[:200]).update(subject=new[:200])


def _words(texts: Iterable[str]) -> set[str]:
    """By how they begin, since a title has them in another form."""
    return {word[:_STEM] for word in search_words(" ".join(texts))}
