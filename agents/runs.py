"""Experiment runs are sessions whose metadata also holds their verdicts."""

from collections.abc import Mapping
from typing import Any

from agents.models import Details, Session
from agents.stored import digest_of, records_of

Record = dict[str, Any]


def judgements_in(metadata: Mapping[str, Any]) -> dict[str, Record]:
    """A run's verdicts by judge. Anyone may have written the log, so what has another shape is left out."""
    found = metadata.get("judgements")
    items = found.items() if isinstance(found, dict) else ()
    return {judge: verdict for judge, verdict in items if isinstance(verdict, dict)}


def with_earlier_verdicts(record: Record, earlier: Record) -> Record:
    """Keep a run's verdicts when the same conversation is imported again without them."""
    if record["messages"] != earlier["messages"] or not (kept := judgements_in(earlier["metadata"])):
        return record
    for judge, verdict in judgements_in(record["metadata"]).items():
        if verdict.get("label") or not kept.get(judge, {}).get("label"):
            kept[judge] = verdict
    return record | {"metadata": record["metadata"] | {"judgements": kept}}


def add_verdicts(session: Session, judgements: Mapping[str, Record]) -> Record:
    """Store verdicts without replacing the session, so that references to it stand. Hold its agent's lock."""
    (earlier,) = records_of([session])
    judged = earlier | {"metadata": earlier["metadata"] | {"judgements": dict(judgements)}}
    record = with_earlier_verdicts(judged, earlier)
    Details.objects.filter(session=session).update(
        record={key: record[key] for key in Details.KEYS if key in record}
    )
    Session.objects.filter(pk=session.pk).update(fingerprint=digest_of(record))
    return record
