"""What each of an agent's tools does, by its name, its definition, a language model or a manager."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Literal, NamedTuple

from agents.calls import Call
from agents.effects import Action, Effect, is_general
from agents.effects.names import EFFECTS, action_named, words_in
from agents.text import shorten
from agents.transcript import ToolDefinition

MAX_NAME_LENGTH = 200
MAX_DESCRIPTION_LENGTH = 300

RoleSource = Literal["name", "description", "hint", "default", "model", "manager"]


class ToolRole(StrEnum):
    """What a tool does, in the broad classes that a manager can choose from."""

    READS = "reads"
    CHANGES = "changes"
    GENERAL = "general"
    HOUSEKEEPING = "housekeeping"
    HANDS_OVER = "hands_over"


class Declaration(NamedTuple):
    """What a tool's definition says of it."""

    description: str = ""
    read_only: bool | None = None


@dataclass(frozen=True)
class ToolBehaviour:
    """A tool's role, and the source of that judgement."""

    role: ToolRole
    source: RoleSource

    def yields_to(self, by_model: ToolRole) -> bool:
        """Whether the role that a language model gave overrides this one.

        The model reads what the agent wrote, so it may never overrule a name that implies a change.
        """
        is_named_a_change = (self.role, self.source) == (ToolRole.CHANGES, "name")
        if self.source == "hint" or (
            is_named_a_change and by_model in (ToolRole.READS, ToolRole.HOUSEKEEPING)
        ):
            return False
        # Where the model agrees, keep what the name gave, which also has a verb and an object.
        return by_model is not self.role or self.source == "default"


@lru_cache(maxsize=4096)
def behaviour_of(name: str, declared: Declaration = Declaration()) -> ToolBehaviour:  # noqa: B008 - it is immutable
    """A tool's role by its name and definition. One that nothing explains is taken to change something."""
    action = action_named(name)
    if action.housekeeping:
        return ToolBehaviour(ToolRole.HOUSEKEEPING, "name")
    if _hands_over(action):
        return ToolBehaviour(ToolRole.HANDS_OVER, "name")
    if is_general(name):
        return ToolBehaviour(ToolRole.GENERAL, "name")
    if declared.read_only is not None:
        return ToolBehaviour(ToolRole.READS if declared.read_only else ToolRole.CHANGES, "hint")
    if action.effect is not Effect.UNKNOWN:
        return ToolBehaviour(ToolRole.READS if action.effect is Effect.READS else ToolRole.CHANGES, "name")
    if effect := _effect_described(declared.description):
        return ToolBehaviour(ToolRole.READS if effect is Effect.READS else ToolRole.CHANGES, "description")
    return ToolBehaviour(ToolRole.CHANGES, "default")


def _hands_over(action: Action) -> bool:
    said = f"{action.verb} {action.object}".split()
    to_someone = action.verb in ("transfer", "escalate") and said[1:2] in ([], ["to"])
    to_a_person = {"human", "humans", "person", "staff", "operator", "supervisor", "manager", "specialist"}
    return bool(to_someone and to_a_person.intersection(said)) or said[:1] in (["handoff"], ["handover"])


def _effect_described(description: str) -> Effect | None:
    """The effect of a description's opening verb. There, "Returns…" tells of the result, and so reads."""
    opening = "".join(words_in(description)[:1])
    if opening == "returns":
        return Effect.READS
    return EFFECTS.get(opening) or EFFECTS.get(opening.removesuffix("s")) or EFFECTS.get(opening[:-2])


def _declaration_in(definition: ToolDefinition) -> Declaration:
    hints = definition.annotations
    read_only = False if hints.get("destructiveHint") is True else None
    if isinstance(hints.get("readOnlyHint"), bool):
        read_only = hints["readOnlyHint"]
    return Declaration(shorten(definition.description, MAX_DESCRIPTION_LENGTH), read_only)


@dataclass
class Toolbox:
    """An agent's tools, with their definitions and roles."""

    declared: dict[str, Declaration] = field(default_factory=dict)
    ruled: Mapping[str, ToolRole] = field(default_factory=dict)
    """The roles that a manager set."""
    by_model: dict[str, ToolRole] = field(default_factory=dict)

    def learn(self, definitions: Iterable[ToolDefinition]) -> None:
        """Record tool definitions. The first non-empty one wins, so no later one can make a tool harmless."""
        for definition in definitions:
            if (declaration := _declaration_in(definition)) != Declaration():
                self.declared.setdefault(definition.name[:MAX_NAME_LENGTH], declaration)

    def declaration_of(self, name: str) -> Declaration:
        return self.declared.get(name[:MAX_NAME_LENGTH], Declaration())

    def __getitem__(self, name: str) -> ToolBehaviour:
        if role := self.ruled.get(name[:MAX_NAME_LENGTH]):
            return ToolBehaviour(role, "manager")
        ours, role = behaviour_of(name, self.declaration_of(name)), self.by_model.get(name[:MAX_NAME_LENGTH])
        return ToolBehaviour(role, "model") if role and ours.yields_to(role) else ours

    def actions_of(self, call: Call) -> tuple[Action, ...]:
        """A call's actions by its name and arguments, unless a better source gives its tool's role."""
        tool = self[call.name]
        if tool.source in ("name", "default") or tool.role in (ToolRole.GENERAL, ToolRole.HANDS_OVER):
            return call.actions
        if tool.role is not ToolRole.CHANGES:
            harmless = replace(call.action, effect=Effect.READS, verb="read", paths=())
            return (replace(harmless, housekeeping=tool.role is ToolRole.HOUSEKEEPING),)
        if call.action.effect is Effect.UNKNOWN and tool.source != "manager":
            return call.actions
        if call.action.changes_something:
            return (replace(call.action, housekeeping=False),)
        return (Action(Effect.CHANGES, object=call.action.in_words),)
