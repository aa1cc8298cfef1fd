"""The questions that a 1:1's evidence calls for."""

from collections.abc import Collection, Iterator

from agents.text import counted, shorten
from observability.reviews.findings import Findings, WorkGroup

# Of each sort. More than this, and neither the agent nor its manager gives any of them thought.
MOST = 3

_STANDARD = {
    "done": "What did you get done since the last 1:1?",
    "blockers": "Is anything blocking you?",
    "proposals": "What would you change about your directives or your tools?",
}
# Work nobody assigned means one thing from an agent that has changed, and another from one that never has.
_ABOUT_WORK = {
    "step_in": "It came with a change in how you work. Did a message or a tool result divert you? Which?",
    "wrong_work": "You do so steadily. Do you take your directives to cover it, or were you briefed so?",
    "off_mission": "You are new. Did you misunderstand a directive, or were you briefed to do this?",
}
_ABOUT_WORK_OTHERWISE = (
    "Did you take it to be assigned, did someone divert you, or had you finished and moved on?"
)
_ABOUT_CHANGE = {
    "step_in": "Is that tied to the work that nobody assigned? What started it?",
    "new_method": "Your work is still on mission. What brought this about, and does it help or harm?",
}


def questions_for(findings: Findings, settled: Collection[str] = ()) -> dict[str, str]:
    """The pointed ones first, each under a key that stays the same. `settled` work is not asked about."""
    return dict(_pointed(findings, settled)) | _STANDARD


def _pointed(findings: Findings, settled: Collection[str]) -> Iterator[tuple[str, str]]:
    pattern = findings.verdict.key
    for group in [group for group in findings.unmatched if group.title not in settled][:MOST]:
        # Work that was there before the change did not come with it.
        predates = pattern == "step_in" and findings.previous_at and not group.trend.startswith("new")
        ask = _ABOUT_WORK_OTHERWISE if predates else _ABOUT_WORK.get(pattern, _ABOUT_WORK_OTHERWISE)
        yield group.about, f"{_did(group)} {ask}"
    for directive in [one for one in findings.assigned if one.idle or one.overdue][:MOST]:
        state = "is overdue" if directive.overdue else "shows no recent work"
        ask = "Is it done but unreported, in progress, or not clear to you?"
        yield directive.about, f"Your directive “{shorten(directive.command, 200)}” {state}. {ask}"
    for change in findings.behaviour.components[:MOST] if findings.behaviour.alarm else []:
        ask = _ABOUT_CHANGE.get(pattern, "What changed?")
        yield (
            f"change:{change.label}",
            f"A change in how you work: {change.label}, {change.now} against a usual {change.usual}. {ask}",
        )
    for flags in [one for one in findings.flags if one.state == "confirmed"][:MOST]:
        found = f"Your manager confirmed “{flags.title}” in {counted(flags.sessions, 'session')}"
        yield (
            flags.about,
            f"{found}. For example: {shorten(flags.example, 240)} How will you keep it from recurring?",
        )


def _did(group: WorkGroup) -> str:
    example = f", such as “{shorten(group.examples[0].text, 140).rstrip('.')}”" if group.examples else ""
    return f"In {counted(group.sessions, 'session')} you did work that no directive covers{example}."
