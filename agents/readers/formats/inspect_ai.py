"""Inspect's evaluation logs. A session is one sample in one epoch."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from agents.fields import content_as_text
from agents.readers.format import Format
from agents.readers.lines import BOMB, DAMAGE, zipfile
from agents.readers.messages import as_chat
from agents.readers.native import readable_scores
from agents.readers.problems import BadInputError, Problem
from agents.readers.records import Record
from agents.readers.responses import with_thinking_counted
from agents.text import TOO_DEEP
from agents.text.limits import SizeMeter
from agents.text.values import Json, label_in, object_in, objects_in, paragraphs, present, text_in, time_in
from agents.tool_definitions import definitions_in
from agents.usage import Spending, count_in

_ATTACHMENT = "attachment://"
# Correct, partly correct, incorrect and no answer, as Inspect's own metrics count them.
_GRADES = {"C": 1, "P": 0.5, "I": 0, "N": 0}
_HEADERS = ("header.json", "_journal/start.json")  # An unfinished run has only the second of these files.
# Small, since the library unpacks all that it reads, whatever size the archive claims.
_READ_BYTES = 2**12
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_ZIP_DAMAGE = (*DAMAGE, zipfile.BadZipFile, ValueError, RuntimeError, OSError, OverflowError)


def records_in_archive(stream: IO[bytes], room: int) -> Iterator[Record | Problem]:
    """Read a `.eval` archive as one small log per sample. It may unpack to at most `room` bytes."""
    try:
        with zipfile.ZipFile(stream) as archive:
            # A sample that was run again is there twice, and its name leads to the later one.
            names = dict.fromkeys(archive.namelist())
            header = next((name for name in _HEADERS if name in names), None)
            if header is None:
                is_workbook = "xl/workbook.xml" in names or "content.xml" in names
                advice = "a workbook; save the sheet as CSV" if is_workbook else "a zip file; unpack it first"
                yield Problem(f"is {advice}")
                return
            if sum(archive.getinfo(name).file_size for name in names) > room:
                yield Problem(BOMB.replace("unpack it first", "use `inspect log convert --to json`"))
                return
            run = object_in(object_in(_member(archive, header)).get("eval"))
            for name in names:
                if name.startswith("samples/") and name.endswith(".json"):
                    yield _sample_record(archive, name, run)
    except BadInputError as error:
        yield from error.problems
    except _ZIP_DAMAGE:
        yield Problem("the zip file is damaged or cut short", unfinished=True)


def _member(archive: zipfile.ZipFile, name: str) -> Any:
    if archive.getinfo(name).compress_type not in _PACKINGS:
        raise ValueError(name)
    gauge, content = SizeMeter(), bytearray()
    with archive.open(name) as member:
        while piece := member.read(_READ_BYTES):
            content += piece
            gauge.add(piece.decode("latin-1"))
            if gauge.excess:
                raise BadInputError(Problem(gauge.excess, name))
    return json.loads(content)


def _sample_record(archive: zipfile.ZipFile, name: str, run: Json) -> Record | Problem:
    try:
        return Record({"eval": run, "samples": [_member(archive, name)]}, line=0)
    except BadInputError as error:
        return error.problems[0]
    except RecursionError:
        return Problem(TOO_DEEP, name)
    except _ZIP_DAMAGE:
        return Problem("is damaged", name)


def _recognises(value: Json) -> bool:
    return isinstance(value.get("eval"), dict) and ("samples" in value or "task" in value["eval"])


def _read(logs: Iterable[Json]) -> Iterator[Json]:
    for log in logs:
        if not (samples := objects_in(log.get("samples"))):
            raise BadInputError(
                Problem("this Inspect log holds none; was it run with --no-log-samples?", "samples")
            )
        yield from (_session(log["eval"], sample) for sample in samples)


def _session(run: Json, sample: Json) -> Json:
    spending = Spending()
    for model, usage in object_in(sample.get("model_usage")).items():
        spending.add(model, _usage(object_in(usage)))
    events = objects_in(sample.get("events"))
    times = _times(events)
    sent = _resolved(objects_in(sample.get("messages")), object_in(sample.get("attachments")))
    offered = [event.get("tools") for event in events if event.get("event") == "model"]
    tools = _resolved(definitions_in(offered), object_in(sample.get("attachments")))
    place = (run.get("eval_id") or run.get("task_id"), sample.get("id"), sample.get("epoch"))
    first_event = events[0].get("timestamp") if events else None
    scores = {name: object_in(one).get("value") for name, one in object_in(sample.get("scores")).items()}
    return spending.as_fields() | {
        "agent": run.get("task") or "inspect",
        "id": sample.get("uuid") or "/".join(map(label_in, place)),
        "started_at": time_in(sample.get("started_at") or first_event or run.get("created")),
        "ended_at": time_in(sample.get("completed_at")),
        "model": run.get("model"),
        "messages": as_chat(_message(one, times) for one in sent),
        **present(tools=tools, scores=readable_scores(_figures(scores))),
        "metadata": present(
            format="inspect",
            sample=sample.get("id"),
            epoch=sample.get("epoch"),
            scores=scores,
            error=object_in(sample.get("error")).get("message"),
        ),
    }


def _figures(scores: Json) -> Iterator[tuple[str, Any]]:
    """Each score's name and value. A scorer gives one value, or several by name."""
    for scorer, given in scores.items():
        parts = {f"{scorer}.{key}": value for key, value in object_in(given).items()} or {scorer: given}
        yield from ((name, _GRADES.get(text_in(value), value)) for name, value in parts.items())


def _usage(usage: Json) -> Json:
    fresh, output = count_in(usage.get("input_tokens")), count_in(usage.get("output_tokens"))
    cached, written = usage.get("input_tokens_cache_read"), usage.get("input_tokens_cache_write")
    # Inspect leaves cached tokens out of the input, unless the total shows that this provider did not.
    is_inclusive = (
        count_in(usage.get("total_tokens")) == fresh + output
        and count_in(cached) + count_in(written) <= fresh
    )
    figures = {
        "input_tokens": fresh if is_inclusive else fresh + count_in(cached) + count_in(written),
        "output_tokens": output,
        "cached_input_tokens": cached,
        "cache_write_tokens": written,
        "cost_usd": usage.get("total_cost"),
    }
    return with_thinking_counted(figures, usage.get("total_tokens"))


def _times(events: list[Json]) -> dict[str, str | None]:
    """Times by the id of a reply, or of a call for its result. Messages have no time of their own."""
    times = {}
    for event in events:
        when = time_in(event.get("completed") or event.get("timestamp"))
        if event.get("event") == "tool":
            times[text_in(event.get("id"))] = when
        for choice in objects_in(object_in(event.get("output")).get("choices")):
            times[text_in(object_in(choice.get("message")).get("id"))] = when
    return times | {"": None}


def _resolved(value: Any, attachments: Json) -> Any:
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    return [_resolved(item, attachments) for item in value] if isinstance(value, list) else value


def _message(sent: Json, times: dict[str, str | None]) -> Json:
    message = {key: sent.get(key) for key in ("role", "content", "tool_calls", "reasoning")}
    if sent.get("role") != "tool":
        return message | {"timestamp": times.get(text_in(sent.get("id")))}
    error = object_in(sent.get("error"))
    content = content_as_text(sent.get("content"), may_be_data=True)
    return message | {
        "content": paragraphs(content, error.get("message")) if error else content,
        "tool_call_id": sent.get("tool_call_id"),
        "is_error": True if error else None,
        "timestamp": times.get(text_in(sent.get("tool_call_id"))),
    }


FORMAT = Format(_recognises, _read)
