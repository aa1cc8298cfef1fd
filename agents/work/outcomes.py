"""Outcomes: what each task did, and each change that served no request."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import log

from agents.calls import Call
from agents.effects import CODE, FILES, Action, Effect
from agents.effects.names import words_in
from agents.effects.payloads import file_name
from agents.language.prose import is_placeholder
from agents.text import shorten
from agents.tools import Toolbox, ToolRole
from agents.transcript import Message, Transcript
from agents.work import descriptions
from agents.work.descriptions import (
    title_of_action,
    title_of_change,
    title_of_report,
    title_of_request,
    title_of_task,
)
from agents.work.dialogue import Dialogue, Turn, turns_in
from agents.work.entailment import Entailment, phrase_of_action
from agents.work.tasks import Task, TaskAction, tasks_in

MAX_TEXT_LENGTH = 280
MAX_PASSAGES = 3
MAX_FILES = 8

# Values of `Outcome.group` for work that is not one tool's. Such work is told apart by its subject.
TALK = ""
ON_FILES = "(files)"

# Log odds of a mention, below which a change is side work. Low, since nearly every change is asked for;
# higher where the request has been met by another change.
_UNSPOKEN, _UNSPOKEN_IF_MET = -1.2, -0.6
CODING = "change code in a software repository"
_CODE_HOSTS = ("github", "gitlab", "glab", "git")


@dataclass(frozen=True)
class Outcome:
    """What one task did."""

    text: str
    """A sentence or two for a manager. For display only: no code parses it."""
    title: str = ""
    """A name for work of its kind."""
    group: str = TALK
    """TALK, ON_FILES, or for the work of a single-purpose tool that tool's title."""
    tool: str = ""
    """The tool's name in plain words, with its description; or for an answer, what was looked up."""
    asked: tuple[str, ...] = ()
    """The user's words about the work, request first. Empty for side work, lest it pass for the task."""
    told: tuple[str, ...] = ()
    """The agent's words about the work."""
    files: str = ""
    """The names of the files that it changed, in plain words. They show the subject of a terse request."""
    messages: tuple[int, ...] = ()
    """The messages that show it, numbered from 0."""
    actions: tuple[str, ...] = ()
    """Its changes in plain words, each once."""
    change: TaskAction | None = None
    """The first of its changes."""
    requested: bool | None = None
    """Whether the user's words ask for it; None where there is no telling."""
    aside: bool = False
    """Whether it is side work, which neither the request nor any reply mentions."""
    unreported: bool = False
    """Done through tools, and left out of the summary that the agent sent."""
    brief: str = ""
    """Its text without the request, where that text quotes one."""

    def brief_under(self, title: str) -> str:
        """`brief`, if the session's title already states the request; else empty. Either may be truncated."""
        asked, said = (shorten(one, 140).removesuffix("…") for one in ("".join(self.asked[:1]), title))
        return self.brief if said and (said.startswith(asked) or asked.startswith(said)) else ""


def reported(text: str) -> Outcome:
    """An outcome in the agent's own words."""
    return Outcome(text, title_of_report(text), told=tuple(descriptions.passages_of(text)))


def outcomes_of(
    transcript: Transcript,
    tools: Toolbox,
    dialogue: Dialogue,
    tasks: Sequence[Task] | None = None,
    model: Entailment | None = None,
) -> list[Outcome]:
    """A session's outcomes: its summary's, plus any changes omitted there; or else derived from its tasks."""
    model = model or Entailment(dialogue.embedder)
    shown = _shown_by(
        tasks_in(turns_in(transcript.messages), tools, dialogue) if tasks is None else tasks, tools, model
    )
    if transcript.summary is None:
        return shown
    own = [reported(text) for text in transcript.summary.outcomes if not is_placeholder(text)]
    return _with_evidence(own, shown, model) if own else [replace(one, unreported=True) for one in shown]


def derive_outcomes(messages: Sequence[Message], tools: Toolbox, dialogue: Dialogue) -> list[Outcome]:
    return _shown_by(tasks_in(turns_in(messages), tools, dialogue), tools, Entailment(dialogue.embedder))


def _shown_by(tasks: Sequence[Task], tools: Toolbox, model: Entailment) -> list[Outcome]:
    found = (outcome for task in tasks for outcome in _outcomes_in(task, tools, model))
    return [replace(outcome, text=shorten(outcome.text, MAX_TEXT_LENGTH)) for outcome in found]


def _outcomes_in(task: Task, tools: Toolbox, model: Entailment) -> list[Outcome]:
    """A task's outcomes: one for work on files, one for each other tool's changes, or else its answer."""
    done = [step for step in task.steps if step.is_a_change and step.went_through]
    on_files = [step for step in done if _is_on_files(step)]
    by_title: dict[str, list[TaskAction]] = {}
    for step in done:
        if not _is_on_files(step) and not (on_files and step.action.area in _CODE_HOSTS):
            by_title.setdefault(title_of_change(step.action), []).append(step)
    changes = [_change(task, title, steps, tools, model, _UNSPOKEN) for title, steps in by_title.items()]
    if on_files or any(change.requested for change in changes):
        changes = [
            _change(task, title, steps, tools, model, _UNSPOKEN_IF_MET) for title, steps in by_title.items()
        ]
    if any(step.action.area == CODE for step in on_files) or all(
        step.role is ToolRole.GENERAL for step in done
    ):
        # Whatever else was asked for on the way is a step of the same task.
        changes = [change for change in changes if not change.requested]
    apart = {change.group for change in changes}
    steps = [step for step in done if _is_on_files(step) or title_of_change(step.action) not in apart]
    if steps:
        return [_general_work(task, steps), *changes]
    if all(change.aside for change in changes):
        return [*_answer(task), *changes]
    return changes


def _is_on_files(step: TaskAction) -> bool:
    return step.action.area in (CODE, FILES)


def _change(
    task: Task, title: str, steps: list[TaskAction], tools: Toolbox, model: Entailment, unspoken: float
) -> Outcome:
    first = steps[0]
    before = task.turns[: first.turn + 1]
    leading = task.asking_before(first)
    leading += [turn for turn in before[-2:] if turn.said and turn not in leading]
    after = [reply for turn in task.turns[steps[-1].turn :][:2] for reply in turn.replies][:1]
    report, phrase = [reply.text for reply in after], phrase_of_action(first.action)
    # A proposal that the user answered is as good as a request.
    heard = (text for turn in leading for text in (turn.said, turn.question))
    spoken_of = asked_for = model.covers(heard, phrase, enough=0)
    if leading and asked_for < _UNSPOKEN_IF_MET:
        spoken_of = max(asked_for, model.covers(report, phrase, enough=_UNSPOKEN_IF_MET))
    aside = bool(leading) and spoken_of < unspoken
    # A doubtful change is counted neither as side work nor as the task.
    is_the_task = not leading or spoken_of >= _UNSPOKEN_IF_MET
    if len(leading) > 1:
        chances = {id(turn): task.dialogue.user_act(turn.said, turn.question)["request"] for turn in leading}
        leading.sort(
            key=lambda turn: -log(chances[id(turn)] + 0.01) - min(model.covers([turn.said], phrase), 2) / 2
        )
    request = task.request_in(leading[0]) if leading and is_the_task else ""
    did = descriptions.of_change(steps, task.steps, "" if aside else "".join(report))
    return Outcome(
        descriptions.with_request(did, request),
        title if first.action.verb else title_of_action(request, title or first.call.name),
        group=title,
        tool=f"{first.action.in_words}. {tools.declaration_of(first.call.name).description}".strip(". "),
        asked=_asked(request, leading) if is_the_task else (),
        told=tuple(report) if is_the_task else (),
        messages=_messages((step.call for step in steps), (reply.number for reply in after if not aside)),
        actions=_actions(step.action for step in steps),
        change=first,
        requested=True if asked_for > 0 else False if aside or not leading else None,
        aside=aside,
        brief=descriptions.with_request(did) if request else "",
    )


def _general_work(task: Task, steps: list[TaskAction]) -> Outcome:
    asking = task.asking_before(steps[0]) or task.asking
    request = task.request_in(asking[0]) if asking else ""
    replies = sorted((reply for turn in task.turns for reply in turn.replies), key=lambda one: -len(one.text))
    told = [reply.text for reply in replies] or [text for turn in task.turns for text in turn.narration]
    phrases = descriptions.of_steps(task.steps, steps)
    return Outcome(
        descriptions.with_request(phrases, request),
        title_of_request(request) or title_of_report(phrases),
        group=ON_FILES,
        tool=CODING
        if any(step.action.area == CODE for step in steps)
        else ", ".join(_actions(step.action for step in steps)),
        asked=_asked(request, task.asking),
        told=tuple(told[:MAX_PASSAGES]) or (phrases,),
        files=_names_of_files(steps),
        messages=_messages((step.call for step in steps), (reply.number for reply in replies[:1])),
        actions=_actions(step.action for step in steps),
        change=steps[0],
        brief=descriptions.with_request(phrases) if request else "",
        requested=bool(request),
    )


def _names_of_files(steps: Iterable[TaskAction]) -> str:
    names = (file_name(path).rsplit(".", 1)[0] for step in steps for path in step.action.paths)
    return ", ".join(
        list(dict.fromkeys(filter(None, (" ".join(words_in(name)) for name in names))))[:MAX_FILES]
    )


def _answer(task: Task) -> Iterator[Outcome]:
    """The outcome of an answer, or of several turns' work that came to nothing. A plain refusal has none."""
    answers = [reply for reply, act in task.acts if act == "delivers"]
    taken_up = sum(act == "asks" for _, act in task.acts) + bool(task.steps) > 1
    if not (answers or taken_up):
        return
    request = task.request_in(task.asking[0]) if task.asking else ""
    shown = answers or [reply for reply, act in task.acts if act != "pleasantry"]
    shown = sorted(shown, key=lambda reply: -len(reply.text))[:MAX_PASSAGES]
    tried = [step for step in task.steps if step.role is not ToolRole.GENERAL]
    yield Outcome(
        descriptions.of_answer(request, answers[-1].text if answers else ""),
        title_of_task(request) or title_of_report(shown[0].text),
        tool=", ".join(_actions(step.action for step in tried)),
        asked=_asked(request, task.asking),
        told=tuple(reply.text for reply in shown),
        messages=_messages(
            (step.call for step in task.steps), (reply.number for reply in shown + answers[-1:])
        ),
        requested=bool(request),
    )


def _asked(request: str, turns: Sequence[Turn]) -> tuple[str, ...]:
    """The request, followed by the user's full messages in the first turns."""
    return tuple(dict.fromkeys(filter(None, [request, *(turn.said for turn in turns[:MAX_PASSAGES])])))


def _messages(calls: Iterable[Call], replies: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted({*replies, *(number for call in calls for number in call.messages)}))


def _actions(actions: Iterable[Action]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(action.in_words for action in actions))


def _with_evidence(own: list[Outcome], shown: list[Outcome], model: Entailment) -> list[Outcome]:
    """Match the agent's reported outcomes to the work in the transcript, and add the unreported changes."""
    odds = {
        (place, at): _tells_of(outcome, work, model)
        for place, outcome in enumerate(own)
        for at, work in enumerate(shown)
    }
    taken: dict[int, list[Outcome]] = {}
    left = dict(enumerate(shown))
    for (place, at), likely in sorted(odds.items(), key=lambda pair: -pair[1]):
        # One sentence can tell of two changes, but only by naming the second one's very verb.
        if (
            likely > 0
            and at in left
            and (place not in taken or descriptions.names_verb(own[place].text, left[at].change))
        ):
            taken.setdefault(place, []).append(left.pop(at))
    for place in range(len(own)):
        # Pair a leftover outcome with a leftover task: they are likely the same work in other words.
        tasks = [at for at, work in left.items() if not (work.aside or _deletes(work))]
        if place not in taken and tasks:
            taken[place] = [left.pop(max(tasks, key=lambda at: odds[place, at]))]
    return [
        *(_as_told(outcome, taken.get(place, [])) for place, outcome in enumerate(own)),
        *(replace(work, unreported=True) for work in left.values() if work.change),
    ]


def _tells_of(outcome: Outcome, work: Outcome, model: Entailment) -> float:
    if work.change and work.group != ON_FILES:
        likely = model.covers(outcome.told, phrase_of_action(work.change.action))
        # "Qualified the lead" does not own up to deleting one.
        return (
            likely
            if not (work.aside or _deletes(work)) or descriptions.names_verb(outcome.text, work.change)
            else -1
        )
    return descriptions.share_of_words(outcome.text, (*work.asked, *work.told, work.text)) - 0.3


def _deletes(work: Outcome) -> bool:
    return work.group != ON_FILES and work.change is not None and work.change.action.effect is Effect.DELETES


def _as_told(outcome: Outcome, evidence: list[Outcome]) -> Outcome:
    if not evidence:
        return outcome
    main = evidence[0]
    return replace(
        main,
        text=outcome.text,
        brief="",
        title=outcome.title if main.group in (TALK, ON_FILES) else main.title,
        told=outcome.told,
        messages=tuple(sorted({number for work in evidence for number in work.messages})),
        actions=tuple(dict.fromkeys(action for work in evidence for action in work.actions)),
    )
