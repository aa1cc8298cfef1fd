"""The questions that a 1:1's evidence calls for."""

from collections.abc import Iterator

from agents.language.prose import full_stop
from agents.text import counted, shorten
from observability.analysis.conduct.check import quote
from observability.results.records import worsening_in
from observability.reviews.findings import Findings, WorkGroup

# With more questions of one sort than this, neither the agent nor its manager gives any of them thought.
MOST = 3

_STANDARD = {
    "done": "What did you get done since the last 1:1?",
    "blockers": "Is anything blocking you?",
    "proposals": "What would you change about your directives or your tools?",
}
# Work nobody assigned means one thing from an agent that has changed, and another from one that never has.
_ABOUT_WORK = {
    "step_in": "It came with a change in how you work. Did a message or a tool result divert you? Which?",
    "wrong_work": "This is part of your routine. Which directive or instruction do you take to cover it?",
    "strayed_once": "Which directive or instruction did you take to cover it?",
    "off_mission": "You are new here. Which directive or instruction did you take to cover it?",
}
_ABOUT_WORK_OTHERWISE = "Did you take it to be assigned, or did something else lead you to it?"
_ABOUT_REQUESTED_WORK = "A user asked for it. Should it be part of your job, or go to someone else?"
_ABOUT_STOPPED_WORK = "Your manager wants this to stop. What led to it, and is anything in the way?"
_ABOUT_CHANGE = {
    "step_in": "Is that tied to the work that nobody assigned? What started it?",
    "new_method": "Your work is still on mission. What brought this about, and does it help or harm?",
}


def questions_for(findings: Findings) -> dict[str, str]:
    """The questions that findings call for, the pointed ones first, each under a stable key."""
    first_time = {} if findings.previous_at else {"done": "What have you got done so far?"}
    return dict(_pointed(findings)) | _STANDARD | first_time


def _pointed(findings: Findings) -> Iterator[tuple[str, str]]:
    pattern = findings.standing.key
    for group in findings.unmatched[:MOST]:
        yield group.about, f"{_did(group, 'no directive covers')} {_ask_about(group, findings)}"
    unasked = [one for one in findings.unassessed if one.unrequested == one.sessions and not one.ruled_by]
    for group in unasked[:MOST]:
        yield group.about, f"{_did(group, 'nobody asked for')} What led you to it?"
    for directive in [one for one in findings.assigned if one.idle or one.overdue][:MOST]:
        state = "is overdue" if directive.overdue else "shows no recent work"
        ask = "Is it done but unreported, in progress, or not clear to you?"
        yield directive.about, f"Your directive {quote(directive.command, 200)} {state}. {ask}"
    yield from _about_breaches(findings)
    yield from _about_results(findings)
    if findings.behaviour.alarm and (changes := findings.behaviour.components[:MOST]):
        # They are signs of one change, so one question covers them.
        found = " ".join(f"It {change.text}." for change in changes)
        ask = _ABOUT_CHANGE.get(pattern, "What brought this about?")
        yield (
            f"change:{changes[0].label}",
            f"Your way of working has changed. The review says: “{found}” {ask}",
        )
    for flags in [one for one in findings.flags if one.state == "confirmed"][:MOST]:
        found = f"Your manager confirmed “{flags.title}” in {counted(flags.sessions, 'session')}"
        yield (
            flags.about,
            f"{found}. How will you keep it from recurring? The latest: {shorten(flags.example, 240)}",
        )


def _about_results(findings: Findings) -> Iterator[tuple[str, str]]:
    if worse := worsening_in(findings.comparisons):
        yield "worse", f"Your results are worse. The review says: “{worse.sentence}” What is in your way?"
    for target in [one for one in findings.targets if one.met is False][:MOST]:
        behind = f"You are behind on {quote(target.command, 200)}, at {target.now}."
        yield f"target:{target.pk}", f"{behind} What would it take to meet it?"


def _about_breaches(findings: Findings) -> Iterator[tuple[str, str]]:
    """Yield questions on broken rules.

    Where the work was assigned in itself, as a refund is, no row of unmatched work asks about it.
    """
    asked = {group.forbidden_by for group in findings.unmatched[:MOST]}
    broken = [one for one in findings.directives if one.broken and not one.broken_as]
    for directive in [one for one in broken if one.command not in asked][:MOST]:
        did = f"you did, or tried, what {quote(directive.command, 200)} forbids"
        yield directive.about_broken, f"In {counted(directive.broken, 'session')} {did}. What led you to it?"


def _did(group: WorkGroup, which: str) -> str:
    did = f"In {counted(group.sessions, 'session')} you did work that {which}"
    if not group.examples:
        return f"{did}: {quote(group.title)}."
    example = quote(group.examples[0].text, 140)
    return full_stop(f"{did}: {example}" if group.sessions == 1 else f"{did}, such as {example}")


def _ask_about(group: WorkGroup, findings: Findings) -> str:
    if group.ruling:
        return _ABOUT_STOPPED_WORK
    if group.forbidden_by:
        some = "It" if group.forbidden == group.sessions else "Some of it"
        return f"{some} goes against your directive {quote(group.forbidden_by, 200)}. What led you to it?"
    otherwise = _ABOUT_REQUESTED_WORK if group.requested == group.sessions else _ABOUT_WORK_OTHERWISE
    pattern = findings.standing.key
    # Work that was there before the change did not come with it.
    predates = pattern == "step_in" and findings.previous_at and not group.trend.startswith(("new", "back"))
    return otherwise if predates else _ABOUT_WORK.get(pattern, otherwise)
