"""Raising and withdrawing flags. Rescoring never touches a manager's decision."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from django.db.models import Max

from agents.models import Session, Version
from agents.updates import places_of
from agents.versions import Replacement
from observability.analysis.flags import RaisedFlag, by_subject, joined
from observability.scoring.models import Breach, Flag, FlagQuerySet, Wording
from observability.scoring.signals import flags_raised
from observability.scoring.triage import apply_standing_decisions, refresh_flag_states


def keep_wordings(sentences: Iterable[tuple[int, str, int | None]]) -> None:
    """Keep sentences made from a session, which erasing needs to find where they were quoted.

    Pass (session `pk`, text, kind `pk`) before its row is deleted, reworded or moved.
    """
    if wanted := set(sentences):
        stored = Wording.objects.filter(session__in={pk for pk, _, _ in wanted})
        new = wanted - set(stored.values_list("session", "text", "kind"))
        Wording.objects.bulk_create(Wording(session_id=pk, text=text, kind_id=kind) for pk, text, kind in new)


def sync_flags(
    earlier: FlagQuerySet, raised: Mapping[int, Iterable[RaisedFlag]], *, fresh: Collection[int]
) -> list[tuple[Flag, RaisedFlag]]:
    """Store what is `raised` now, by session, and withdraw the rest of `earlier`.

    The `fresh` sessions are being scored for the first time. Returns the rows that were written.
    """
    known = defaultdict(list)
    for flag in earlier.order_by("pk"):
        known[flag.session_id].append(flag)
    written: list[tuple[Flag, RaisedFlag]] = []
    new: list[Flag] = []
    for session_pk, findings in raised.items():
        for flag, found in _rows_for(session_pk, list(findings), known[session_pk]):
            if flag.pk is None:
                new.append(flag)
            elif flag.cited_in_version and found.at is not None:
                continue  # It goes on telling of what was left out, of which this is only the rest.
            _write(flag, found)
            written.append((flag, found))
    gone = {flag for flags in known.values() for flag in flags if flag.raised and not flag.held}
    Flag.objects.filter(pk__in=[flag.pk for flag in gone - {flag for flag, _ in written}]).update(
        raised=False
    )
    _announce(new, fresh)
    return written


def _rows_for(
    session_pk: int, findings: Sequence[RaisedFlag], known: Sequence[Flag]
) -> Iterator[tuple[Flag, RaisedFlag]]:
    """Pair findings with their rows. A decided flag keeps its own actions, and never takes in a later one."""
    subjects = {(found.kind, found.subject) for found in findings}
    by_message: dict[tuple[str, str | None, int | None], Flag] = {}
    whole: dict[tuple[str, str, str], Flag] = {}
    undecided: dict[tuple[str, str, str], Flag] = {}
    for flag in known:
        # Where the same actions have come to have other subjects, its messages alone say which are its own.
        subject = flag.subject if (flag.kind, flag.subject) in subjects else None
        if flag.state != Flag.State.OPEN or flag.cited_in_version or (subject is None and flag.note):
            by_message |= {(flag.kind, subject, number): flag for number in flag.messages}
        elif flag.messages:
            undecided[flag.kind, flag.subject, ""] = flag
        whole[flag.kind, flag.subject, ""] = whole[flag.kind, flag.subject, flag.reason] = flag
    groups: dict[int, tuple[Flag, list[RaisedFlag]]] = {}
    for found in findings:
        new = Flag(session_id=session_pk, kind=found.kind)
        if found.at is None:
            flag = whole.setdefault(found.group, new)
        else:
            keys = ((found.kind, subject, found.at) for subject in (found.subject, None))
            flag = next(filter(None, map(by_message.get, keys)), None) or undecided.setdefault(
                found.group, new
            )
        groups.setdefault(id(flag), (flag, []))[1].append(found)
    for flag, own in groups.values():
        # One that stands for several subjects takes none of them, or the others would be raised anew.
        is_mixed = len({found.subject for found in own}) > 1
        yield flag, replace(joined(own), subject=flag.subject) if is_mixed else joined(own)


def _write(flag: Flag, found: RaisedFlag) -> None:
    fields = found.as_record()
    fields.update(raised=True, resent=False, held=False, version_id=None, cited_in_version=[])
    if flag.pk is None or flag.subject != found.subject:
        fields |= {
            "subject": found.subject,
            "serial": next_serial(flag.session_id, found.kind, found.subject),
        }
    if changes := {name: value for name, value in fields.items() if getattr(flag, name) != value}:
        if flag.pk and "reason" in changes and flag.kind != "drift":
            keep_wordings([(flag.session_id, flag.reason, None)])
        for name, value in changes.items():
            setattr(flag, name, value)
        flag.save(update_fields=changes if flag.pk else None)


def next_serial(session_pk: int, kind: str, subject: str) -> int:
    alike = Flag.objects.filter(session=session_pk, kind=kind, subject=subject)
    return int(alike.aggregate(last=Max("serial", default=-1))["last"]) + 1


def _announce(new: Sequence[Flag], fresh: Collection[int]) -> None:
    if pks := [flag.pk for flag in new]:
        apply_standing_decisions(Flag.objects.filter(pk__in=pks))
        flags_raised.send(Flag, flags=Flag.objects.upheld().filter(pk__in=pks, session__in=fresh))


def follow_messages(session: Session, replacement: Replacement) -> None:
    """Point a session's flags at their messages' new numbers, and hold those that the change could clear."""
    places, version = replacement.places, replacement.version
    for flag in session.flags.exclude(kind="drift"):
        lost = version and version.lost_any_of(flag.messages)
        moved = [
            at for number in flag.messages if number < len(places) and (at := places[number]) is not None
        ]
        if flag.version and flag.cited_in_version:
            cited = flag.version.numbered_messages()
            back = places_of(
                [cited[one] for one in flag.cited_in_version if one in cited], replacement.messages
            )
            if back and None not in back:  # What was left out has been sent once more.
                moved, flag.cited_in_version = [at for at in back if at is not None], []
        elif version and lost:
            is_whole = len(moved) == len(flag.messages)
            flag.version = flag.version if is_whole and flag.version_id else version
            flag.cited_in_version = [] if is_whole else flag.messages
        flag.messages, flag.resent = moved, flag.resent or flag.raised
        flag.held |= flag.raised and bool(lost or replacement.is_revision)
        flag.save(update_fields=["messages", "resent", "held", "version", "cited_in_version"])


def flag_unread_version(version: Version, findings: Iterable[RaisedFlag]) -> list[tuple[Flag, RaisedFlag]]:
    """Raise the flags of a version that was replaced before any worker had read it."""
    standing = set(version.session.flags.filter(raised=True).values_list("reason", flat=True))
    lost = [one for one in findings if version.lost_any_of(one.messages) and one.reason not in standing]
    written = []
    for found in by_subject(lost):
        own = {"subject": found.subject, "serial": next_serial(version.session_id, found.kind, found.subject)}
        cited = {"messages": [], "held": True, "version": version, "cited_in_version": list(found.messages)}
        written.append((version.session.flags.create(**own, **found.as_record() | cited), found))
    Version.objects.filter(pk=version.pk).update(checked=True)
    _announce([flag for flag, _ in written], [version.session_id])
    return written


def store_breaches(flags: Sequence[tuple[Flag, RaisedFlag]]) -> dict[tuple[int, int], Breach]:
    """Store these flags' breaches.

    A withdrawn flag keeps those it had. Returns the first breach of each outcome, by session and place.
    """
    if not (flags := [(flag, found) for flag, found in flags if found.breaches]):
        return {}
    Breach.objects.filter(flag__in=[flag for flag, _ in flags]).delete()
    rows: dict[tuple[int, int], Breach] = {}
    by_outcome: dict[tuple[int, int], Breach] = {}
    for flag, found in flags:
        for one in found.breaches:
            row = Breach(flag=flag, directive_id=one.directive_pk, command=one.command, exact=one.exact)
            row = rows.setdefault((flag.pk, one.directive_pk), row)
            if one.outcome is not None and not flag.version_id:
                by_outcome.setdefault((flag.session_id, one.outcome), row)
    Breach.objects.bulk_create(rows.values())
    return by_outcome


def hand_over_decisions(session: Session, into: Session) -> None:
    """Move the flags of a session that a late span shows to be part of another.

    Where both have a flag, only its decisions and alerts move.
    """
    for flag in session.flags.all():
        alike = into.flags.filter(kind=flag.kind, subject=flag.subject)
        twin = next(
            (
                one
                for one in alike
                if one.reason == flag.reason or not one.messages or flag.kind == "off_mission"
            ),
            None,
        )
        if twin and not flag.version_id:
            flag.decisions.exclude(triage__decisions__flag=twin).update(flag=twin)
            refresh_flag_states(Flag.objects.filter(pk=twin.pk))
            flag.alerts.update(flag=twin)
            flag.delete()
        else:
            flag.session, flag.serial = into, next_serial(into.pk, flag.kind, flag.subject)
            flag.save(update_fields=["session", "serial"])
