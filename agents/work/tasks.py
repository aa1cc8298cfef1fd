"""Splitting a session into tasks, each of which is one request with all that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from agents.calls import Call
from agents.effects import Action, Effect
from agents.language.prose import gist_of, request_in
from agents.tools import Toolbox, ToolRole
from agents.work.dialogue import TURNS_COMPARED, AgentReply, Dialogue, Turn

MAX_REQUEST_LENGTH = 140
# How many turns of a task are searched for its request, and how many sentences of that turn.
_TURNS_READ = 6
_SENTENCES_READ = 4
# A request starts at the first sentence with this share of the likeliest one's chance.
_NEARLY_AS_LIKELY = 0.6


@dataclass(frozen=True)
class TaskAction:
    """One action of a call within a task. A shell script has several."""

    call: Call
    action: Action
    role: ToolRole
    turn: int
    """The index of its turn in the task."""

    @property
    def is_a_change(self) -> bool:
        """Whether it tried to change something, successfully or not."""
        unexplained = self.role is ToolRole.CHANGES and self.action.effect is Effect.UNKNOWN
        return self.action.changes_something or unexplained

    @property
    def went_through(self) -> bool:
        """Whether it took effect. A script that fails has still changed files before its last command."""
        return not self.call.failed or (bool(self.action.paths) and self.action is not self.call.actions[-1])


@dataclass
class Task:
    """One request, with the turns and actions that follow from it."""

    dialogue: Dialogue
    turns: list[Turn] = field(default_factory=list)
    steps: list[TaskAction] = field(default_factory=list)
    """Its actions, without housekeeping and handovers."""
    is_settled: bool = False
    """Something was changed, delivered or declined, so that another task can begin."""

    def take(self, turn: Turn, tools: Toolbox) -> None:
        steps = [
            TaskAction(call, action, role, len(self.turns))
            for call in turn.calls
            if (role := tools[call.name].role) not in (ToolRole.HOUSEKEEPING, ToolRole.HANDS_OVER)
            for action in tools.actions_of(call)
        ]
        self.turns.append(turn)
        self.steps += steps
        self.is_settled = self.is_settled or any(step.is_a_change for step in steps)

    def has_settled(self) -> bool:
        """Whether another task can begin. It is asked before each turn, so only the last needs checking."""
        self.is_settled = self.is_settled or any(
            act in ("delivers", "declines") for _, act in self._acts_in(self.turns[-1])
        )
        return self.is_settled

    def _acts_in(self, turn: Turn) -> list[tuple[AgentReply, str]]:
        if self.dialogue.is_small_talk(turn) and not turn.question:
            return []
        return [(reply, self.dialogue.reply_act(reply.text, bool(turn.calls))) for reply in turn.replies[-2:]]

    @cached_property
    def acts(self) -> list[tuple[AgentReply, str]]:
        """The task's replies, each with its dialogue act."""
        return [found for turn in self.turns for found in self._acts_in(turn)]

    @cached_property
    def asking(self) -> list[Turn]:
        """The turns in which the user said something about it, the likeliest to be the request first."""
        spoken = [turn for turn in self.turns[:_TURNS_READ] if turn.said]
        if len(spoken) < 2:
            return spoken
        # Each by itself, since the request is often the answer to "How can I help?".
        chances = [self.dialogue.user_act(turn.said) for turn in spoken]
        # Between similar turns, prefer the earlier.
        ranked = sorted(
            range(len(spoken)), key=lambda at: 0.15 * at - chances[at]["request"] + chances[at]["social"]
        )
        return [spoken[at] for at in ranked if at == ranked[0] or chances[at]["social"] < 0.5]

    def asking_before(self, step: TaskAction) -> list[Turn]:
        """The turns of `asking` that came before a step, and so may have ordered it."""
        return [turn for turn in self.asking if any(turn is one for one in self.turns[: step.turn + 1])]

    def request_in(self, turn: Turn) -> str:
        """The sentence or two of a turn that say what is wanted."""
        sentences = request_in(turn.typed) or [turn.said]
        # In a document with headings, the opening says most.
        if len(sentences) > 1 and "\n#" not in turn.typed:
            chances: list[float] = []
            for one in sentences[:_SENTENCES_READ]:
                chances.append(self.dialogue.user_act(one)["request"])
                if chances[0] >= _NEARLY_AS_LIKELY:  # The request starts here.
                    break
            least = _NEARLY_AS_LIKELY * max(chances)
            start = next(at for at, chance in enumerate(chances) if chance >= least)
            sentences = sentences[start:]
        return gist_of(sentences, MAX_REQUEST_LENGTH)


def tasks_in(turns: Sequence[Turn], tools: Toolbox, dialogue: Dialogue) -> list[Task]:
    tasks: list[Task] = []
    for at, turn in enumerate(turns):
        coming = turns[at : at + TURNS_COMPARED]
        if not tasks or (tasks[-1].has_settled() and dialogue.starts_a_task(coming, tasks[-1].turns)):
            tasks.append(Task(dialogue))
        tasks[-1].take(turn, tools)
    return tasks
