"""Removing a session's words from other rows that quote them, for retention and erasure."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Replace

from agents.language.search_words import search_words
from agents.models import Agent, Details, Session, Version
from agents.text import shorten
from agents.work.descriptions import openings_of, shared_title, title_of_report
from directives.models import WorkKind
from observability.accounts.activity import quoted
from observability.analysis.conduct.check import as_quoted
from observability.assistance.models import Policy
from observability.audits.actions import title_for
from observability.audits.models import Audit
from observability.interrogations.models import Interrogation
from observability.judges.models import Call, Judge, Judgement, Opinion, Trial
from observability.reviews.models import Evidence, Question
from observability.reviews.queries import About
from observability.scoring.models import Flag, Preview, Refusal, Sample, Wording, Work

REMOVED = "(removed)"

# The characters by which a quotation is recognised: only its start, since it may have been shortened.
_OPENING = 60
# The least length to match outside quotation marks. A shorter text could be anybody's words.
_TELLING = 20
_KEYS_OF_QUOTES = {"text", "example", "title", "about", "answer"}


UNNAMED = "Work whose wording was removed"

_OUTCOMES_READ = 200
_STEM = 5


class Quotes:
    """Finds a session's words in sentences that were made from them, and removes them.

    Logs, questions and completed 1:1s are stored as prose, by earlier releases too, and a manager can edit
    some. Nothing but the text says where a quotation is.
    """

    def __init__(self, texts: Iterable[str], titles: Mapping[str, str]) -> None:
        """`titles` maps the title of a kind of work to the one that replaces it."""
        openings = {" ".join(text.split())[:_OPENING].rstrip(". ") for text in texts} - {""}
        self._openings = openings | set(map(as_quoted, openings))
        self._sought = [
            (lead, one) for one in self._openings for lead in ([""] if len(one) >= _TELLING else ["“", ": "])
        ]
        self.titles = titles

    def out_of(self, text: str) -> str:
        for old, new in self.titles.items():
            if text == old or text.endswith((f":{old}", f": {old}")):
                return text.removesuffix(old) + new
            text = text.replace(f"“{old}”", f"“{new}”")
        if text.rstrip(". ") in self._openings:
            return REMOVED
        if not (
            starts := [at + len(lead) for lead, one in self._sought if (at := text.find(lead + one)) >= 0]
        ):
            return text
        # From the first, since one quotation can hold another.
        before, rest = text[: min(starts)], text[min(starts) :]
        if before.endswith("“") and "”" in rest:
            return f"{before}{REMOVED}”{rest.rpartition('”')[2]}"
        return before + REMOVED

    def out_of_record(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.out_of_record(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self.out_of_record(item, key) for item in value]
        return self.out_of(value) if isinstance(value, str) and key in _KEYS_OF_QUOTES else value


def forget_in_audits(agent: Agent, quotes: Quotes) -> None:
    """Remove quotes from an agent's audits, when erasing.

    Retention spares an audit's evidence, and the kinds of work that it names.
    """
    for audit in agent.audits.all():
        before = audit.title
        _reword_audit(audit, quotes)
        audit.save(update_fields=["title", "report", "symptoms"])
        for cause in audit.causes.all():
            cause.symptom = quotes.out_of(cause.symptom)
            cause.save(update_fields=["symptom"])
        old, new = (Value(quoted(title)) for title in (before, audit.title))
        agent.activity.filter(link=audit.get_absolute_url()).update(what=Replace(F("what"), old, new))


def _reword_audit(audit: Audit, quotes: Quotes) -> None:
    symptoms = list(map(quotes.out_of, audit.symptoms))
    title, report = audit.title, audit.report
    for old, new in quotes.titles.items():
        # As the audit's title was filled in, it may have been cut in the middle of this one.
        title = title.replace(old, new) if old in title or not title.endswith("…") else title_for(symptoms)
        report = report.replace(old, new)
    audit.title = shorten(title, 200)
    audit.report = "\n".join(map(quotes.out_of, report.splitlines()))
    audit.symptoms = symptoms


def forget_judges_copies(session_pks: Collection[int]) -> None:
    """Clear what judges keep of these sessions: prompts, replies, trials and corrected cases."""
    judgements = Judgement.objects.filter(session__in=session_pks)
    opinions = Opinion.objects.filter(session__in=session_pks)
    trials = _trials_showing(session_pks, opinions)
    calls = set(Call.objects.filter(judgements__in=judgements).values_list("pk", flat=True))
    Judgement.calls.through.objects.filter(judgement__in=judgements).delete()
    for trial in trials:
        calls |= set(trial.calls.values_list("pk", flat=True))
        trial.calls.clear()
        # One that is under way starts again, without them. One that passed still counts as passed.
        if trial.result is not None:
            trial.result = {"finding": "It quoted a session whose transcript has since been removed."}
        trial.session_pks = [pk for pk in trial.session_pks if pk not in session_pks]
        trial.save()
    _blank_calls(Call.objects.filter(pk__in=calls))
    opinions.update(case=None, title=REMOVED)


def forget_unclaimed_calls(before: datetime) -> None:
    """Blank the calls that nothing refers to: they quote an earlier version of an unknown session."""
    _blank_calls(Call.objects.filter(created_at__lte=before))


def _trials_showing(session_pks: Collection[int], opinions: QuerySet[Opinion]) -> list[Trial]:
    dismissed = Flag.objects.filter(session__in=session_pks, state=Flag.State.DISMISSED)
    subjects = tuple(dismissed.values_list("subject", flat=True))
    corrected = set(opinions.filter(missed=True).values_list("judge", flat=True)) | {
        judge.pk
        for judge in Judge.objects.all()
        if any(one.startswith(judge.subject_prefix) for one in subjects)
    }
    return [
        trial
        for trial in Trial.objects.exclude(judge=None)
        if set(trial.session_pks).intersection(session_pks)
        or (trial.purpose == Trial.Purpose.REGRESSION and trial.judge_id in corrected)
    ]


def _blank_calls(calls: QuerySet[Call]) -> None:
    """Clear these calls' text, and keep the rows for their cost. One that another session shares is left."""
    unclaimed = calls.filter(judgements=None, trials=None)
    holding = unclaimed.filter(Q(prompt__isnull=False) | Q(reply__isnull=False) | ~Q(error__in=["", REMOVED]))
    # As failed, it takes no reply that is still on its way.
    holding.update(prompt=None, reply=None, error=REMOVED, reusable=False, state=Call.State.FAILED)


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
    in_use, renamed = _kinds_in_use(agent), {}
    for kind in kinds:
        is_needed = kind.pk in in_use or kind.title in in_use
        # Samples made by the upgrade from release 0.1.0 have no session until a worker has read them.
        kind.samples.filter(session=None, title__in=going.values("text")).update(title="")
        own = kind.samples.filter(session__in=session_pks)
        gone = [*own.values_list("title", flat=True), *going.filter(kind=kind).values_list("text", flat=True)]
        gone += reworded.filter(kind=kind).values_list("text", flat=True)
        _remove_samples(kind, own, session_pks, is_needed=is_needed)
        staying = _texts_staying(kind, session_pks)
        title = _title_without(kind, staying, gone, erasing)
        if (erasing or not is_needed) and title != kind.title:
            renamed[kind.title] = title
            _rename_kind(kind, title)
        if erasing:
            # The kind may once have been titled after these texts, and a 1:1 or a question may quote that.
            known = _words(staying)
            earlier = (opening for text in gone if text != REMOVED for opening in openings_of(text))
            renamed |= {old: title for old in earlier if " " in old and not _words([old]) <= known}
            # A ruling keeps the title that its kind had at the time.
            for old in set(kind.rulings.exclude(title=title).values_list("title", flat=True)):
                renamed[old] = title
                _rename_rulings(kind, old, title)
    return renamed


def supported_title(title: str, kind_pk: int | None, examples: list[str]) -> str:
    """A title for a row of a completed 1:1 that lost a session. Its kind may have been renamed since."""
    now = WorkKind.objects.filter(pk=kind_pk or 0).values_list("title", flat=True).first()
    if _words([title]) <= _words([now or "", *examples]):
        return title
    return now or shared_title([title_of_report(text) for text in examples] or [UNNAMED])


def _kinds_in_use(agent: Agent) -> set[int | str | None]:
    """The kinds that a ruling, follow-up or audit needs: by `pk`, or by title in audits of release 0.1.0."""
    audited = [
        About.named(one) for symptoms in agent.audits.values_list("symptoms", flat=True) for one in symptoms
    ]
    return {
        *agent.rulings.in_force().values_list("kind", flat=True),
        *agent.follow_ups.filter(closed_at=None).values_list("kind", flat=True),
        *(about.kind_pk or about.detail for about in audited),
    }


def _remove_samples(
    kind: WorkKind, own: QuerySet[Sample], session_pks: Collection[int], *, is_needed: bool
) -> None:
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
    # A generated title follows the remaining samples by itself.
    if not unsupported or (staying and not erasing and not kind.named_by_model):
        return kind.title
    titles = list(kind.samples.exclude(title="").values_list("title", flat=True))
    return shared_title(titles or [title_of_report(text) for text in staying[:10]] or [UNNAMED])


def _rename_kind(kind: WorkKind, title: str) -> None:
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
    for text in list(agent.follow_ups.values_list("text", flat=True)):
        if (clean := quotes.out_of(text)) != text:
            agent.follow_ups.filter(text=text).update(text=clean)
            agent.activity.update(what=Replace(F("what"), Value(quoted(text)), Value(quoted(clean))))
    _rewrite(agent.activity.all(), quotes, "what")
    forget_judges_copies(session_pks)
    agent.exchanges.exclude(reply="").update(reply="")
    # A refusal not yet linked to a session may belong to any.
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
                group["title"] = supported_title(
                    group["title"], group.get("kind"), [one["text"] for one in examples]
                )
            group["examples"] = examples
        for rare in (one for rows in findings.get("rarer", {}).values() for one in rows):
            if shown:  # A rare kind does not record its sessions.
                rare["title"] = supported_title(rare["title"], rare.get("kind"), [])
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
