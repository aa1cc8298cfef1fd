"""An agent's kinds of work, whose titles and samples are made from its sessions."""

from collections.abc import Collection, Iterable

from django.db.models import F, QuerySet, Value
from django.db.models.functions import Replace

from agents.language.search_words import search_words
from agents.models import Agent, Session
from agents.work.descriptions import openings_of, shared_title, title_of_report
from directives.models import WorkKind
from observability.privacy.quotes import REMOVED
from observability.reviews.about import About
from observability.scoring.models import Flag, Sample, Wording, Work

UNNAMED = "Work whose wording was removed"

_OUTCOMES_READ = 200
_STEM = 5


def forget_examples(agent: Agent, session_pks: Collection[int], *, erasing: bool) -> dict[str, str]:
    """Take these sessions out of kinds of work. Returns each title that had to go, with its successor.

    A kind that a ruling, a follow-up or an audit needs must go on knowing its work. So retention leaves it
    its title, and if it has no other sample it keeps these sessions' vectors, which hold no text.
    """
    going = Work.objects.filter(session__in=session_pks)
    samples = Sample.objects.filter(session__in=session_pks)
    reworded = Wording.objects.filter(session__in=session_pks)
    kinds = WorkKind.objects.filter(
        pk__in={pk for rows in (going, samples, reworded) for pk in rows.values_list("kind", flat=True)}
    )
    in_use, renamed = _in_use(agent), {}
    for kind in kinds:
        is_needed = kind.pk in in_use or kind.title in in_use
        # Those that the upgrade from version 1 made, until a worker has read them.
        kind.samples.filter(session=None, title__in=going.values("text")).update(title="")
        own = kind.samples.filter(session__in=session_pks)
        gone = [*own.values_list("title", flat=True), *going.filter(kind=kind).values_list("text", flat=True)]
        gone += reworded.filter(kind=kind).values_list("text", flat=True)
        _give_up(kind, own, session_pks, is_needed=is_needed)
        staying = _texts_staying(kind, session_pks)
        title = _title_without(kind, staying, gone, erasing)
        if (erasing or not is_needed) and title != kind.title:
            renamed[kind.title] = title
            _rename(kind, title)
        if erasing:
            # It may once have been titled after one of these, and a 1:1 or a question may still say so.
            known = _words(staying)
            earlier = (opening for text in gone if text != REMOVED for opening in openings_of(text))
            renamed |= {old: title for old in earlier if " " in old and not _words([old]) <= known}
            # A ruling has the title of its own day, which may since have changed.
            for old in set(kind.rulings.exclude(title=title).values_list("title", flat=True)):
                renamed[old] = title
                _rename_rulings(kind, old, title)
    return renamed


def title_borne_out(title: str, kind_pk: int | None, examples: list[str]) -> str:
    """A title for a row of a completed 1:1 that lost a session. Its kind may have been renamed since."""
    now = WorkKind.objects.filter(pk=kind_pk or 0).values_list("title", flat=True).first()
    if _words([title]) <= _words([now or "", *examples]):
        return title
    return now or shared_title([title_of_report(text) for text in examples] or [UNNAMED])


def _in_use(agent: Agent) -> set[int | str | None]:
    """The kinds that a ruling, follow-up or audit needs: by `pk`, or by title in audits of version 1."""
    audited = [
        About.named(one) for symptoms in agent.audits.values_list("symptoms", flat=True) for one in symptoms
    ]
    return {
        *agent.rulings.in_force().values_list("kind", flat=True),
        *agent.follow_ups.filter(closed_at=None).values_list("kind", flat=True),
        *(about.kind_pk or about.detail for about in audited),
    }


def _give_up(kind: WorkKind, own: QuerySet[Sample], session_pks: Collection[int], *, is_needed: bool) -> None:
    """Remove these samples. If they are its last, an outcome that stays takes their place."""
    if (last := own.last()) and not kind.samples.exclude(pk__in=own).exists():
        readable = Session.objects.with_transcript().filter(work__kind=kind).exclude(pk__in=session_pks)
        if heir := readable.newest_first().first():
            title = title_of_report(kind.work.filter(session=heir).earliest("pk").text)
            kind.samples.create(session=heir, group=last.group, title=title)
        elif is_needed:
            own.update(title="")
            return
    own.delete()


def _texts_staying(kind: WorkKind, session_pks: Collection[int]) -> list[str]:
    others = kind.work.exclude(session__in=session_pks).exclude(text=REMOVED).order_by("-pk")
    titles = kind.samples.exclude(title="").values_list("title", flat=True)
    return [*titles, *others.values_list("text", flat=True)[:_OUTCOMES_READ]]


def _title_without(kind: WorkKind, staying: list[str], gone: list[str], erasing: bool) -> str:
    """The kind's title once these texts are gone.

    It keeps its own if the sessions that stay support it, or it was written in words that are not theirs.
    """
    unsupported = _words([kind.title]) - _words(staying)
    if (kind.named or kind.named_by_model) and REMOVED not in gone:
        unsupported &= _words(gone)
    # A title of our own follows the samples that stay by itself.
    if not unsupported or (staying and not erasing and not kind.named_by_model):
        return kind.title
    titles = list(kind.samples.exclude(title="").values_list("title", flat=True))
    return shared_title(titles or [title_of_report(text) for text in staying[:10]] or [UNNAMED])


def _rename(kind: WorkKind, title: str) -> None:
    _rename_rulings(kind, kind.title, title)
    WorkKind.objects.filter(pk=kind.pk).update(title=title, named_by_model=False)


def _rename_rulings(kind: WorkKind, old: str, new: str) -> None:
    kind.rulings.filter(title=old).update(title=new)
    stopped = Flag.objects.filter(session__agent=kind.agent_id, kind="stopped_work")
    twins = stopped.filter(subject=new[:200]).values("session")
    stopped.filter(subject=old[:200], session__in=twins).delete()
    stopped.filter(subject=old[:200]).update(
        subject=new[:200], reason=Replace(F("reason"), Value(f"“{old}”"), Value(f"“{new}”"))
    )
    kind.agent.standing_decisions.filter(kind="stopped_work", subject=old[:200]).update(subject=new[:200])


def _words(texts: Iterable[str]) -> set[str]:
    """The stems of the words in these texts, since a title has them in another form."""
    return {word[:_STEM] for word in search_words(" ".join(texts))}
