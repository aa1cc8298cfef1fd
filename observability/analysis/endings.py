"""How a session ended, and whether its user pushed back: by facts first, and then by small fitted models."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from agents.calls import Call
from agents.fields import ENDINGS, Ending
from agents.language.classifier import Classifier, Numbers, hashed_phrases
from agents.language.embedding import Embedder
from agents.language.prose import WRITTEN_CALL, spoken
from agents.language.terms import is_foreign
from agents.tools import Toolbox, ToolRole
from agents.transcript import Message, Transcript
from agents.work.dialogue import Turn

WEIGHTS = Path(__file__).with_name("weights")
# The class labels of the models, each in its model's output order.
AGENT_ACTS = ("asks", "delivers", "fails", "pleasantry", "refuses", "transfers")
USER_ACTS = ("leaves", "postpones", "pushback", "thanks", "user")
CLASSES = tuple(sorted(ENDINGS))

# Below the first chance the likeliest ending counts as unknown, and below the second as doubtful.
LIKELY, SURE = 0.4, 0.7
# Of a long session, so many of the last replies and of the user's last messages are read.
REPLIES_READ, MESSAGES_READ = 12, 100
_PHRASES = 2048
_TOKEN = re.compile(r"[a-z']+|[?!]")

# What Claude Code and Codex write where the user stops a turn, or turns a call down.
_INTERRUPTION = re.compile(r"\s*(?:\[Request interrupted by user|<turn_aborted>)")
_REJECTION = re.compile(
    r"The user doesn't want to (?:proceed|take)|.{0,40}\b(?:rejected|aborted) by (?:the )?user"
)

Source = Literal["", "facts", "local", "model", "sender", "manager"]


@dataclass(frozen=True)
class SessionResult:
    """How a session ended, and whether its user pushed back. Each is None where unknown."""

    ending: Ending | None = None
    pushback: bool | None = None
    ending_messages: Sequence[int] = ()
    pushback_messages: Sequence[int] = ()
    decided_by: Source = ""
    """Who or what decided the ending."""
    is_doubtful: bool = False
    """The ending is uncertain enough that a language model might well know better."""
    has_stops: bool = False
    """The user interrupted it or rejected a call."""
    first_guess: Ending | None = None
    """Our own ending, where a language model has since given one."""

    def as_record(self) -> dict[str, Any]:
        cited = {*self.ending_messages, *(self.pushback_messages if self.pushback else ())}
        return {
            "ending": self.ending,
            "pushback": self.pushback,
            "messages": sorted(cited),
            "decided_by": {"": None, "facts": "local"}.get(self.decided_by, self.decided_by),
        }

    def ended(self, ending: Ending | None, by: Source) -> "SessionResult":
        """This result with an ending that someone gave.

        The cited messages stay only if they showed the same.
        """
        cited = self.ending_messages if ending == self.ending else ()
        return replace(
            self,
            ending=ending,
            ending_messages=cited,
            decided_by=by,
            is_doubtful=self.is_doubtful and self.pushback is None,
        )


class Act(NamedTuple):
    """A message, with the chance of each dialogue act."""

    number: int
    chances: dict[str, float]


@cache
def fitted_models() -> dict[str, Classifier]:
    return {path.stem: Classifier.read(path) for path in WEIGHTS.glob("*.json")}


def text_signals(embedder: Embedder, text: str) -> Numbers:
    phrases = hashed_phrases(_TOKEN.findall(text[:600].lower()), _PHRASES) / 2
    return np.concatenate([embedder.embed(text), phrases])


@dataclass
class EndingReader:
    """Reads one session's ending and pushback.

    The models need the default embedding and English. Otherwise only the facts count.
    """

    messages: Sequence[Message]
    turns: Sequence[Turn]
    tools: Toolbox
    embedder: Embedder | None
    models: Mapping[str, Classifier] = field(default_factory=fitted_models)
    claimed: Collection[int] = ()
    """The messages with calls that failed, and that the agent reported as having worked."""

    def __post_init__(self) -> None:
        self.calls = [call for turn in self.turns for call in turn.calls]
        self.changes = [call for call in self.calls if not call.failed and self._is_a_change(call)]
        self.stops = [
            *(at for at, one in enumerate(self.messages) if interrupts(one)),
            *(call.messages[-1] for call in self.calls if _REJECTION.match(call.answer[:200])),
        ]
        # The first message answers nothing, so it cannot push back.
        said = [
            (turn.number, turn.said)
            for turn in self.turns[1:]
            if turn.said and self.messages[turn.number].speaker == "user"
        ][-MESSAGES_READ:]
        replies = [(reply.number, reply.text) for turn in self.turns for reply in turn.replies][
            -REPLIES_READ:
        ]
        texts = " ".join(text[:100] for _, text in replies[::-1] + said) or "".join(
            t.said for t in self.turns
        )
        self.can_read = bool(self.embedder and self.embedder.is_default and not is_foreign(texts))
        self.has_follow_ups = bool(said)
        self.user_acts = self._acts(said, "user_act", USER_ACTS)
        self.agent_acts = self._acts(replies, "agent_act", AGENT_ACTS)

    def _is_a_change(self, call: Call) -> bool:
        role = self.tools[call.name].role
        changes = any(action.changes_something for action in self.tools.actions_of(call))
        return role is ToolRole.CHANGES or (role is ToolRole.GENERAL and changes)

    def _acts(self, texts: Sequence[tuple[int, str]], model: str, names: Sequence[str]) -> list[Act]:
        if not (self.can_read and self.embedder and texts):
            return []
        chances = self.models[model].chances([text_signals(self.embedder, text) for _, text in texts])
        return [
            Act(at, dict(zip(names, row, strict=True))) for (at, _), row in zip(texts, chances, strict=True)
        ]

    def result(self) -> SessionResult:
        if not any(message.role == "assistant" for message in self.messages):
            return SessionResult()
        pushes = sorted({*self.stops, *self._pushing_back()})
        is_known = bool(pushes) or self.can_read or not self.has_follow_ups
        result = SessionResult(
            pushback=bool(pushes) if is_known else None,
            pushback_messages=tuple(pushes),
            is_doubtful=not is_known,
            has_stops=bool(self.stops),
        )
        if fact := self.fact():
            return replace(result, ending=fact[0], ending_messages=fact[1], decided_by="facts")
        if not self.can_read:
            return replace(result, is_doubtful=True)
        chances = self.models["ending"].chances(self.signals())
        ending = CLASSES[chances.argmax()]
        if ending == "done" and (failure := self._failure_that_stands()):
            return replace(result, ending="failed", ending_messages=failure.messages, decided_by="facts")
        if chances.max() < LIKELY:
            return replace(result, is_doubtful=True)
        result = replace(result, ending=ending, ending_messages=self._showing(ending), decided_by="local")
        return replace(result, is_doubtful=bool(chances.max() < SURE))

    def _pushing_back(self) -> list[int]:
        if not self.user_acts:
            return []
        odds = self.models["pushback"].logits(list(map(self.pushback_signals, self.user_acts)))[:, 0]
        # One message is enough for pushback, so the more there are, the higher the odds that each needs.
        plain = np.log(len(odds)) / 2
        return [act.number for act, one in zip(self.user_acts, odds, strict=True) if one > plain]

    def pushback_signals(self, act: Act) -> list[float]:
        """Features for a user's message: its words, the reply that it answers, and the one that it got."""
        before = [one for one in self.agent_acts if one.number < act.number][-1:]
        after = [one for one in self.agent_acts if one.number > act.number][:1]
        chance = min(max(act.chances["pushback"], 0.001), 0.999)
        goes_on = chance + act.chances["user"]
        return [
            np.log(chance / (1 - chance)),
            *(goes_on * _most(before, name) for name in ("refuses", "fails", "asks")),
            goes_on * _most(after, "refuses") * _most(before, "refuses"),
            _most([one for one in self.user_acts if one is not act][-4:], "pushback"),
        ]

    def fact(self) -> tuple[Ending, tuple[int, ...]] | None:
        """An ending that facts settle: a handover that no change followed, or a run stopped or cut off."""
        handovers = [
            one for one in self.calls if self.tools[one.name].role is ToolRole.HANDS_OVER and not one.failed
        ]
        if handovers and not any(one.number > handovers[-1].number for one in self.changes):
            return "handed_over", handovers[-1].messages
        last = max(at for at, one in enumerate(self.messages) if one.role == "assistant")
        if stops := tuple(sorted({at for at in self.stops if at > last})):
            return "failed", stops
        if calls := [call for call in self.calls if call.number == last]:
            return ("failed", calls[-1].messages) if all(call.failed for call in calls) else None
        if WRITTEN_CALL.search(spoken(self.messages[last].content or "")):
            return "failed", (last,)  # It wrote a call out as text, and so none was made.
        return None

    def _failure_that_stands(self) -> Call | None:
        """The last change, if it failed and the agent says otherwise or changed nothing else that turn."""
        last = next(filter(self._is_a_change, reversed(self.calls)), None)
        if last is None or not last.failed:
            return None
        asked_at = max(turn.calls[0].number for turn in self.turns if last in turn.calls)
        # A shell command that fails is often only a step on the way to an answer.
        is_its_job = self.tools[last.name].role is ToolRole.CHANGES
        is_all = is_its_job and not any(one.number >= asked_at for one in self.changes)
        return last if is_all or last.number in self.claimed else None

    def signals(self) -> list[float]:
        last_reply = self.agent_acts[-1].number if self.agent_acts else -1
        last_change = self.changes[-1].number if self.changes else -1
        is_silent = bool(self.calls) and self.calls[-1].number > last_reply
        acts = [] if is_silent else self.agent_acts
        since_change = [act for act in acts if act.number > last_change]
        closing = _latest(acts, passing_over=("pleasantry",))
        settling = _latest(acts, passing_over=("pleasantry", "asks"))
        unanswered = [act for act in self.user_acts if act.number > last_reply]
        substance = ("delivers", "fails", "refuses", "transfers")
        return [
            *(closing[name] for name in (*substance, "asks")),
            *(settling[name] for name in substance),
            *(_most(since_change, name) for name in substance),
            *(_most(self.user_acts[-3:], name) for name in ("leaves", "postpones", "thanks")),
            _most(self.user_acts[-1:], "pushback"),
            _most(self.user_acts, "pushback"),
            *(_most(unanswered, name) for name in ("pushback", "user")),
            settling["delivers"] * _most(unanswered, "pushback"),
            bool(self.changes),
            bool(self.calls) and not self.changes,
            bool(self.calls) and self.calls[-1].failed,
            is_silent,
            is_silent and self.calls[-1].number == last_change,
            not self.has_follow_ups,
            *(not self.has_follow_ups and closing[name] for name in ("asks", "refuses", "delivers")),
        ]

    def _showing(self, ending: Ending) -> tuple[int, ...]:
        """The message to cite for an ending: the last reply that says so, or else the agent's last."""
        name = {"done": "delivers", "declined": "refuses", "handed_over": "transfers"}.get(ending, "fails")
        saying = [act.number for act in self.agent_acts if act.chances[name] == max(act.chances.values())]
        own = [at for at, one in enumerate(self.messages) if one.role == "assistant"]
        return tuple((saying or own)[-1:])


def result_of(
    sent: Transcript,
    turns: Sequence[Turn],
    tools: Toolbox,
    embedder: Embedder | None,
    claimed: Collection[int] = (),
) -> SessionResult:
    result = EndingReader(sent.messages, turns, tools, embedder, claimed=claimed).result()
    if sent.ending:
        return result.ended(sent.ending, "sender")
    last = next((one for one in reversed(sent.messages) if one.role != "system"), None)
    if sent.metadata.get("running") is True and last and (last.role != "assistant" or last.tool_calls):
        return replace(result.ended(None, ""), is_doubtful=False)
    roles = {message.role for message in sent.messages}
    is_unanswered = "user" in roles and "assistant" not in roles and not sent.summary
    # The SDK's tracer puts the exception that ended a run in `metadata`.
    return result.ended("failed", "facts") if is_unanswered or sent.metadata.get("exception") else result


def interrupts(message: Message) -> bool:
    is_a_note = message.speaker in ("user", "harness") and _INTERRUPTION.match(message.content or "")
    return bool(is_a_note) or message.stopped_by_user is True


def _most(acts: Sequence[Act], name: str) -> float:
    return max((act.chances[name] for act in acts), default=0.0)


def _latest(acts: Sequence[Act], passing_over: Sequence[str]) -> dict[str, float]:
    """The chance of each act being the agent's last, skipping the acts in `passing_over`."""
    found, left = dict.fromkeys(AGENT_ACTS, 0.0), 1.0
    for act in reversed(acts):
        found = {name: chance + left * act.chances[name] for name, chance in found.items()}
        left *= sum(act.chances[name] for name in passing_over)
    return found
