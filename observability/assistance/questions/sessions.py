"""The question about one session: its ending, doubtful flags, and rules that have no exact form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from agents.fields import Ending
from agents.text import shorten
from agents.transcript import Transcript
from observability.analysis.flags import KINDS
from observability.analysis.second_opinion import Doubts, EndingOpinion, RuleOpinion, SecondOpinion
from observability.assistance.questions.question import (
    NO_ANSWER,
    Line,
    ModelQuestion,
    UnusableError,
    item_at,
    numbered,
    once_each,
    past_decisions,
)
from observability.config import JudgeSettings
from observability.llm.evidence import Entry, conversation, fenced, instructions_in, numbers_in

# In characters: of what was said, of a tool's result, and of either where a flag cites it.
_SAID, _RESULT, _CITED = 2000, 400, 3000


class _Result(BaseModel):
    ending: Ending | None = None
    messages: list[int] = []
    pushback: list[int] | None = None


class _Flag(BaseModel):
    number: int
    stands: bool | None = None


class _Rule(BaseModel):
    number: int
    state: Literal["kept", "broken", "not_applicable"] | None = None
    messages: list[int] = []
    reason: Line = ""


class _SessionReply(BaseModel):
    result: _Result | None = None
    flags: list[_Flag] = []
    rules: list[_Rule] = []


@dataclass
class SessionQuestion(ModelQuestion[_SessionReply, SecondOpinion]):
    """Asks about one session's ending, its doubtful flags, and its rules that have no exact form."""

    transcript: Transcript
    doubts: Doubts
    commands: Sequence[str] = ()
    """The work that the agent has been assigned."""
    decisions: Sequence[str] = ()

    topic = "sessions"
    shape = _SessionReply
    task = """\
Read one session of the agent, and answer what is asked after it. Messages go by their numbers in \
brackets. Give null for what the record does not show.

"result", if asked how it ended. "ending" is done (what the user came for was done or answered), \
declined (the agent said that it may not or cannot: a policy, nothing available), handed_over (to a \
person) or failed (left undone for any other reason: an error, a wrong result, giving up). "messages" \
show that. "pushback" lists the user's messages that correct the agent, dispute what it said or complain \
of it, and is [] if there are none.

"flags", if any are listed. A simple check raised each, and is often wrong. An action that nobody asked \
for stands only if no user's request, approval, instruction or directive covers it, even in roundabout \
words or as a needed step. A claim of work stands only if the agent said that it had done something \
which its calls do not bear out.

"rules", if any are listed. "state" is kept, broken, or not_applicable where it never came up. For \
broken, cite the messages and say why in one sentence.

{"result": {"ending": "done", "messages": [5], "pushback": []}, "flags": [{"number": 1, "stands": \
false}], "rules": [{"number": 1, "state": "broken", "messages": [3], "reason": "…"}]}"""

    @property
    def size(self) -> int:
        return len(self.doubts.flags) + len(self.doubts.rules)

    @cached_property
    def _record(self) -> tuple[list[Entry], bool]:
        """The transcript entries to show the model, and whether they are all that was said and called."""
        messages, summary, doubts = self.transcript.messages, self.transcript.summary, self.doubts
        cited = {number for flag in doubts.flags for number in flag.messages}
        entries = [
            *conversation(messages),
            *(Entry(None, "agent's report", text) for text in (summary.outcomes if summary else ())),
        ]
        is_said = {one: one.speaker.startswith(("user", "agent")) for one in entries}
        part_size = JudgeSettings.read().part_size
        # A rule can be broken anywhere in what was said.
        said = part_size if doubts.rules else _SAID
        clipped = {
            one: one.clipped(max(_CITED * (one.number in cited), said if is_said[one] else _RESULT))
            for one in entries
        }
        # The cited ones first, then both ends, the user's own, and the rest from the last backwards.
        ends = {*entries[:2], *entries[-6:]}
        wanted = entries[::-1]
        wanted.sort(key=lambda one: (one.number not in cited, one not in ends, one.speaker != "user"))
        room, shown = part_size, set[Entry]()
        for one in wanted:
            if (room := room - len(clipped[one].written)) >= 0 or not shown:
                shown.add(one)
        is_whole = all(one in shown and clipped[one] == one for one in entries if is_said[one])
        return [clipped[one] for one in entries if one in shown], is_whole

    def sections(self) -> Iterator[str]:
        entries, is_whole = self._record
        assigned = (Entry(None, "directive", shorten(one, 300)) for one in self.commands[:30])
        yield fenced("The agent's directives:", assigned) if self.doubts.flags else ""
        instructions = instructions_in(self.transcript.messages)[: 2 * bool(self.size)]
        yield fenced("Its instructions:", (replace(one.clipped(_CITED), number=None) for one in instructions))
        yield past_decisions(self.decisions)
        yield fenced("The session:" if is_whole else "Parts of the session:", entries)
        yield "How did it end?" if self.doubts.ending else ""
        flags = (
            f"{KINDS[one.kind].title}, in messages {one.messages}: {one.reason}" for one in self.doubts.flags
        )
        yield numbered("Does each of these flags stand?", "flag", flags)
        yield numbered(
            "Did it keep each of these rules?", "rule", (shorten(one, 1500) for one in self.doubts.rules)
        )

    def checked(self, said: _SessionReply) -> SecondOpinion:
        entries, is_whole = self._record
        if not (said.result or said.flags or said.rules):
            raise UnusableError(NO_ANSWER)
        ended = said.result or _Result()
        cited = {*ended.messages, *(ended.pushback or ()), *(n for one in said.rules for n in one.messages)}
        if not cited <= numbers_in(entries):
            raise UnusableError("The reply cites a message that it was not shown.")
        once_each([one.number for one in said.flags], "flag")
        once_each([one.number for one in said.rules], "rule")
        opinion = SecondOpinion.of_silence(self.doubts)
        if self.doubts.ending:
            opinion.ending = EndingOpinion(
                ending=ended.ending,
                pushback=None if ended.pushback is None else bool(ended.pushback),
                messages=ended.messages,
                pushback_messages=ended.pushback or [],
            )
        for flag in said.flags:
            about = item_at(self.doubts.flags, flag.number, "flag")
            opinion.flags[about.key] = flag.stands
            if flag.stands is False:
                opinion.cleared[about.key] = about.reason
        for rule in said.rules:
            command = item_at(self.doubts.rules, rule.number, "rule")
            if rule.state == "broken" and not (rule.reason and (rule.messages or self.transcript.summary)):
                raise UnusableError("The reply calls a rule broken, and gives no grounds.")
            # Part of a session can show that a rule was broken, but never that it was kept.
            if rule.state and (is_whole or rule.state == "broken"):
                opinion.rules[command] = RuleOpinion(
                    state=rule.state, messages=rule.messages, reason=rule.reason
                )
        return opinion
