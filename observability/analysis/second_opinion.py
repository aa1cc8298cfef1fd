"""What is in doubt about one session, and a language model's answers laid over our own."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from pydantic import BaseModel

from agents.fields import Ending
from agents.language.prose import full_stop
from agents.transcript import Message
from observability.analysis.conduct.check import RuleResult, quote
from observability.analysis.endings import SessionResult
from observability.analysis.flags import Breach, RaisedFlag, raise_flag

# Kinds of flag that rest on reading language. The other checks go by structure, and are never in doubt.
DOUBTFUL_KINDS = ("unrequested_action", "unsupported_claim")
MOST_FLAGS, MOST_RULES = 10, 20

Scopes = Mapping[str, Sequence[str]]
"""By a rule's wording, the tools whose calls could break it. If none is listed, any session could."""


def key_of(flag: RaisedFlag, messages: Sequence[Message]) -> str:
    """A key for a flag, which stays the same as long as its reason and its messages do."""
    cited = [messages[number].model_dump_json() for number in flag.messages if number < len(messages)]
    return f"{_digest(flag.kind, flag.reason)} {_digest(repr(flag.messages), *cited)}"


def _digest(*texts: str) -> str:
    return hashlib.sha256(" ".join(texts).encode(errors="replace")).hexdigest()[:12]


class DoubtfulFlag(BaseModel):
    """A flag for a language model to confirm or clear."""

    key: str
    kind: str
    reason: str
    messages: list[int]

    def is_about(self, flag: RaisedFlag) -> bool:
        return (self.kind, self.reason, self.messages) == (flag.kind, flag.reason, list(flag.messages))


class Doubts(BaseModel):
    """What is left to ask a language model about one session."""

    ending: bool = False
    flags: list[DoubtfulFlag] = []
    rules: list[str] = []

    def __bool__(self) -> bool:
        return bool(self.ending or self.flags or self.rules)


class EndingOpinion(BaseModel):
    """A language model's view of the ending and of pushback. Each is None where it could not tell."""

    ending: Ending | None = None
    pushback: bool | None = None
    messages: list[int] = []
    pushback_messages: list[int] = []


class RuleOpinion(BaseModel):
    """A language model's view of whether a session kept one rule."""

    state: str
    messages: list[int] = []
    reason: str = ""


class SecondOpinion(BaseModel):
    """A language model's answers about one session.

    What was asked and got no usable answer is there as None, so that it is not asked again.
    """

    ending: EndingOpinion | None = None
    flags: dict[str, bool | None] = {}
    """Whether each flag stands, by `key_of`."""
    rules: dict[str, RuleOpinion | None] = {}
    cleared: dict[str, str] = {}
    """By key, the reason of each flag that the model cleared."""
    restored: list[str] = []
    """The keys of cleared flags that a manager has brought back."""

    @classmethod
    def of_silence(cls, doubts: Doubts) -> "SecondOpinion":
        return cls(
            ending=EndingOpinion() if doubts.ending else None,
            flags=dict.fromkeys(flag.key for flag in doubts.flags),
            rules=dict.fromkeys(doubts.rules),
        )

    def __or__(self, later: "SecondOpinion") -> "SecondOpinion":
        joined = {name: getattr(self, name) | getattr(later, name) for name in ("flags", "rules", "cleared")}
        return self.model_copy(update=joined | {"ending": later.ending or self.ending})

    def answered(self) -> "SecondOpinion":
        """This opinion without the questions that got no answer."""
        left = {
            "ending": None if self.ending == EndingOpinion() else self.ending,
            "flags": {key: stands for key, stands in self.flags.items() if stands is not None},
            "rules": {command: said for command, said in self.rules.items() if said},
        }
        return self.model_copy(update=left)

    @property
    def withdrawn(self) -> dict[str, str]:
        """The cleared flags that nobody has brought back."""
        return {key: reason for key, reason in self.cleared.items() if key not in self.restored}

    def after_growth(self, message_count: int) -> "SecondOpinion":
        """The opinion to keep once its session has changed: breaches stay, and the ending is asked again."""
        broken = {
            command: one
            for command, one in self.rules.items()
            if one and one.state == "broken" and all(number < message_count for number in one.messages)
        }
        return self.model_copy(update={"ending": None, "rules": broken})

    def upheld(self, flags: Sequence[RaisedFlag], messages: Sequence[Message]) -> list[RaisedFlag]:
        withdrawn = self.withdrawn
        return [flag for flag in flags if not (withdrawn and key_of(flag, messages) in withdrawn)]

    def on_flag(self, kind: str, reason: str) -> bool | None:
        """Whether a stored flag stands. It may join several raised flags that read alike."""
        said = {stands for key, stands in self.flags.items() if key.startswith(_digest(kind, reason))}
        return max((stands for stands in said if stands is not None), default=None)

    def breaches(self, rules: Sequence[RuleResult]) -> Iterator[RaisedFlag]:
        for rule in rules:
            if (
                rule.state == "not_checked"
                and (said := self.rules.get(rule.command))
                and said.state == "broken"
            ):
                reason = f"A model read it as breaking the rule {quote(rule.command)}: {said.reason}"
                flag = raise_flag(
                    "forbidden_work", full_stop(reason), tuple(said.messages), rule.command[:200]
                )
                breach = Breach(rule.pk, rule.command, None)
                yield replace(flag, breaches=(breach,), at=min(said.messages, default=None))

    def rule(self, ours: RuleResult, scopes: Scopes, tools: Collection[str]) -> RuleResult:
        if ours.state != "not_checked":
            return ours
        if said := self.rules.get(ours.command):
            return ours._replace(state=said.state, messages=said.messages if said.state == "broken" else ())
        scope = scopes.get(ours.command)
        return ours._replace(state="not_applicable") if scope and set(scope).isdisjoint(tools) else ours

    def result(self, ours: SessionResult) -> SessionResult:
        if not (said := self.ending):
            return ours
        if said.pushback is not None and not ours.has_stops:
            ours = replace(ours, pushback=said.pushback, pushback_messages=said.pushback_messages)
        if said.ending and ours.decided_by in ("", "local"):
            own = {"ending": said.ending, "ending_messages": said.messages, "first_guess": ours.ending}
            return replace(ours, **own, decided_by="model")  # type: ignore[arg-type]
        return ours

    def doubts_left(
        self,
        flags: Sequence[RaisedFlag],
        messages: Sequence[Message],
        rules: Sequence[RuleResult],
        result: SessionResult,
        scopes: Scopes,
    ) -> Doubts:
        read = (
            DoubtfulFlag(key=key_of(flag, messages), **flag.as_record())
            for flag in flags
            if flag.kind in DOUBTFUL_KINDS
        )
        unchecked = [one.command for one in rules if one.state == "not_checked" and one.command in scopes]
        return Doubts(
            ending=result.is_doubtful and not self.ending,
            flags=list({one.key: one for one in read if one.key not in self.flags}.values())[:MOST_FLAGS],
            rules=[command for command in dict.fromkeys(unchecked) if command not in self.rules][:MOST_RULES],
        )
