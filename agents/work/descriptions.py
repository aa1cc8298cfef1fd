"""The sentences and titles in which outcomes are shown to a manager."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from agents.calls import Call
from agents.effects import CODE, FILES, Action, Effect
from agents.effects.names import ALSO_NOUNS, EFFECTS, words_in
from agents.effects.payloads import file_name
from agents.language.prose import full_stop, sentences_in
from agents.language.terms import stem_of, terms_of
from agents.text import shorten, value_in
from agents.text.english import (
    PREPOSITIONS,
    as_a_place,
    capitalised,
    gerund,
    gerund_of_past,
    is_countable,
    is_plural,
    listed,
    one,
    past,
    plural,
    words,
)
from agents.work.tasks import TaskAction

MAX_CALLS_READ = 50
MAX_ANSWER_LENGTH = 50_000

_TITLES = ("subject", "title", "name", "summary", "campaign", "topic")
_TEXTS = ("body", "text", "message", "content", "comment", "description", "note")
RECIPIENTS = words("to recipient recipients channel audience segment")
_NEW_VALUES = ("new_value", "value", "newValue")
_SETTINGS = words("amount assignee priority quantity state status")
_FIELD_FILLER = words("email id name new")
_FLAT_RECORD = re.compile(r"\{[^{}]*+\}")
_MIDNIGHT_OR_SECONDS = re.compile(r"(?<=\d{4}-\d\d-\d\d)[T ](\d\d:\d\d):00Z?$")


_TAKES = {"reply": "reply to", "respond": "respond to", "comment": "comment on"}
_DELETING = {stem_of(verb) for verb, effect in EFFECTS.items() if effect is Effect.DELETES}


MAX_TITLE_LENGTH = 90

# Phrases that come just before the verb of a request.
_LEAD_IN = re.compile(
    r"\b(?:(?:like|want|need|trying|looking|hoping|wish) (?:you )?to|(?:can|could|would) (?:you|we)"
    r"|let's|please|help me(?: to)?) (?:(?:please|also|just|help me(?: to)?) )*+"
    r"(?!help\b|be\b|have\b|know\b)(?=[a-z]+ )",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"(?:(?:I|We)(?:'ve| have)? |Successfully )+")
_LIKE = "Requests like "
_PLAIN_VERBS = {gerund(verb): verb for verb in (*EFFECTS, "answer")}
# A word must be in more than this share of a kind's outcomes to be worth a place in its title.
_COMMON_ENOUGH = 0.45


def details_of(calls: Sequence[Call], earlier: Sequence[Call]) -> str:
    """What calls were about, to follow "Sent 2 emails": ` to dana@example.com: “Spring sale”`.

    Ids and secrets stay out. A thing given only by its id is named from the `earlier` look-up that found it.
    """
    calls = calls[:MAX_CALLS_READ]
    action = calls[0].action
    facts = [facts_in(call.arguments) for call in calls]

    def each(*keys: str) -> list[str]:
        return _distinct(next((fact[key] for key in keys if key in fact), "") for fact in facts)

    titles = _distinct(title_in(fact, action.object) for fact in facts)
    titles = titles or (each(*_TEXTS) if action.effect in (Effect.SENDS, Effect.CREATES) else [])
    titles = titles or _distinct(_name_found(fact, action.object, earlier) for fact in facts)
    details = ""
    if recipients := each(*sorted(RECIPIENTS), "to email", "recipient email"):
        details += f" to {listed([shorten(name, 40) for name in recipients], 2)}"
    if titles:
        details += f": “{shorten(titles[0], 70)}”" + (" and others" if len(titles) > 1 else "")
    settings = _distinct(
        f"{label}{' ' if label.endswith(' to') else ': '}{value}".lstrip(": ")
        for call, fact in zip(calls, facts, strict=True)
        for label, value in _settings(call, fact)
    )
    return details + (f" ({listed(settings, 2)})" if settings else "")


def _name_found(given: Mapping[str, str], thing: str, earlier: Sequence[Call]) -> str:
    # Orders and users may both be numbered from 1, so only an id of the same name will do.
    key = next((f"{word} id" for word in thing.split() if f"{word} id" in given), "")
    for call in reversed(earlier[-MAX_CALLS_READ:] if key else []):
        for record in _FLAT_RECORD.findall(call.answer[:MAX_ANSWER_LENGTH]):
            if given[key] in record and isinstance(value := value_in(record), dict):
                facts = facts_in(value)
                if facts.get(key, facts.get("id") if thing in call.action.object else "") == given[key]:
                    return title_in(facts, thing)
    return ""


def facts_in(record: Mapping[str, object]) -> dict[str, str]:
    """A record's scalar values, with their keys as plain words."""
    return {_label(key): text for key, value in record.items() if (text := _plain(value))}


def title_in(facts: Mapping[str, str], thing: str) -> str:
    keys = (*_TITLES, *(f"{word} {title}" for word in thing.split() for title in _TITLES))
    return next((facts[key] for key in keys if key in facts), "")


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))


@lru_cache(maxsize=4096)
def _label(key: str) -> str:
    return " ".join(words_in(key))


def _plain(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return listed(value, 2)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    text = str(value)[:400].strip()
    return "" if text.startswith(("{", "[", "<")) else _MIDNIGHT_OR_SECONDS.sub(r" \1", text)


def _settings(call: Call, facts: dict[str, str]) -> list[tuple[str, str]]:
    value = next((facts[_label(key)] for key in _NEW_VALUES if _label(key) in facts), "")
    if value and "field" in facts:
        field = [word for word in words_in(facts["field"]) if word != call.action.object]
        if field == ["id"] or {"password", "secret", "token", "key"}.intersection(field):
            return []
        # `owner_email` sets who has the work; it has nothing to do with handling email.
        label = " ".join(field[:-1] if len(field) > 1 and field[-1] in _FIELD_FILLER else field)
        return [(label, shorten(value, 50))]
    return [(key, shorten(text, 30)) for key, text in facts.items() if key in _SETTINGS]


def of_change(steps: Sequence[TaskAction], task: Sequence[TaskAction], report: str) -> str:
    """Describe a change: "deleted 4 events in the calendar"."""
    action, calls = steps[0].action, [step.call for step in steps]
    if not action.verb:
        # The tool's name does not say what it did, so quote the agent's reply.
        told = f": “{_quotable(report, 110)}”" if report else ""
        return f"Used the tool “{action.in_words or calls[0].name}”{told}"
    looked_up = [step.call for step in task if step.call.number < calls[0].number]
    return _past_phrase(steps) + details_of(calls, looked_up)


def of_steps(task: Sequence[TaskAction], changes: Sequence[TaskAction]) -> str:
    """Describe work on files: "changed cart.py, ran tests and committed the changes"."""
    edited, deleted = _lasting_paths(task)
    phrases = [
        f"{verb} {_names(paths)}" for verb, paths in (("changed", edited), ("deleted", deleted)) if paths
    ]
    if any(step.action.object == "tests" for step in task):
        phrases.append("ran tests")
    alike: dict[tuple[str, str], list[TaskAction]] = {}
    for step in changes:
        if not step.action.paths and step.action.object != "working copy":
            alike.setdefault((step.action.in_words, step.action.target), []).append(step)
    phrases += map(_past_phrase, alike.values())
    return capitalised(listed(phrases, 5) or "worked on files")


def of_answer(request: str, answer: str) -> str:
    if not request:
        return full_stop(shorten(answer, 200)) if answer else "Looked into something, with no result."
    if not answer:
        return f"Took up “{_quotable(request, 200)}”, with no result."
    return f"Answered “{_quotable(request, 140)}” with “{_quotable(answer, 120)}”"


def with_request(phrase: str, request: str = "") -> str:
    return full_stop(capitalised(phrase)) + (f" Asked: “{_quotable(request, 140)}”" if request else "")


def verb_and_things(action: Action) -> tuple[str, str]:
    """An action's verb and plural object, such as ("reply to", "emails")."""
    if not action.object or action.object.partition(" ")[0] in PREPOSITIONS:
        return action.verb, action.object
    return _TAKES.get(action.verb, action.verb), plural(action.object)


def _past_phrase(steps: Sequence[TaskAction]) -> str:
    action = steps[0].action
    verb, things = verb_and_things(action)
    count = len({_target(step) for step in steps})
    if things == action.object and (is_plural(things) or not is_countable(things) or " " in things):
        what = action.object
    else:
        what = f"{count:,} {things}" if count > 1 else one(action.object)
    place = f" in {as_a_place(action.area)}" if action.place and action.area != CODE else ""
    return f"{past(verb)} {what}".strip() + (f" on {action.target}" if action.target else place)


def _target(step: TaskAction) -> str:
    """A key for the thing acted on, so that two edits of one task count as one task edited."""
    call = step.call
    if step.action.effect not in (Effect.CHANGES, Effect.DELETES):
        return str(id(step))
    ids = [str(value) for key, value in call.arguments.items() if key == "id" or key.endswith(("_id", "Id"))]
    return " ".join(ids) or call.made.arguments


def _lasting_paths(steps: Iterable[TaskAction]) -> tuple[list[str], list[str]]:
    """Files edited or written, and files deleted. One that was made and deleted again is neither."""
    first: dict[str, Effect] = {}
    last: dict[str, Effect] = {}
    for step in steps:
        if step.action.area in (CODE, FILES) and step.went_through:
            for path in step.action.paths:
                first.setdefault(path.removeprefix("./"), step.action.effect)
                last[path.removeprefix("./")] = step.action.effect
    # An edit in place is the work itself; a new file beside it is more often a trial.
    kept = sorted(
        (path for path in last if last[path] is not Effect.DELETES),
        key=lambda path: first[path] is Effect.CREATES,
    )
    return kept, [path for path in last if last[path] is Effect.DELETES and first[path] is not Effect.CREATES]


def _names(paths: Iterable[str]) -> str:
    names = [shorten(name, 40) for name in dict.fromkeys(file_name(path) or path for path in paths)]
    return listed(names) if len(names) <= 2 else f"{len(names):,} files, such as {names[0]}"


def _quotable(text: str, width: int) -> str:
    return shorten(text, width).replace("“", "‘").replace("”", "’")


def passages_of(text: str) -> list[str]:
    """Split a report into the whole and, if long, each sentence, since each may describe other work."""
    sentences = sentences_in(text)
    return [text, *sentences[:4]] if len(sentences) > 1 else [text]


def names_verb(text: str, change: TaskAction | None) -> bool:
    """Whether a text has the change's verb, any verb of deleting for a deletion, or its object as a verb."""
    if change is None:
        return False
    verbs = _DELETING if change.action.effect is Effect.DELETES else set()
    said = list(terms_of(text))
    return bool(
        {*verbs, stem_of(change.action.verb)}.intersection(said)
        or terms_of(change.action.object).keys() & said[:1]
    )


def share_of_words(text: str, others: Iterable[str]) -> float:
    own = terms_of(text).keys()
    return len(own & {stem for other in others for stem in terms_of(other)}) / max(1, len(own))


def title_of_change(action: Action) -> str:
    """A title for a kind of work, such as "Refunding orders". Titles are for reading."""
    if not action.verb:
        return capitalised(action.in_words)
    verb, things = verb_and_things(action)
    return shorten(capitalised(f"{gerund(verb)} {things}".strip() + action.place), MAX_TITLE_LENGTH)


def title_of_request(request: str) -> str:
    """A request's title: "Could you move my booking?" gives "Moving my booking". A question stays."""
    sentence = "".join(sentences_in(request)[:1]).rstrip(";:")
    sentence = re.sub(r",? please\W*$", "", sentence)
    lead_in = _LEAD_IN.search(sentence)
    if lead_in and sentence[lead_in.end() :].partition(" ")[0] in PREPOSITIONS:
        lead_in = None
    verb, _, rest = sentence[lead_in.end() if lead_in else 0 :].partition(" ")
    if verb.lower() in (EFFECTS.keys() if lead_in else EFFECTS.keys() - ALSO_NOUNS) and rest:
        return _tidy(f"{gerund(verb.lower())} {rest.rstrip('?')}")
    return _tidy(f"{verb} {rest.rstrip('?') if lead_in else rest}")


def title_of_action(request: str, tool: str) -> str:
    """The title for a tool with no known verb: the request, if that names an action, or else the tool."""
    title = title_of_request(request)
    return title if _names_an_action(title) else tool


def title_of_task(request: str) -> str:
    """A task's title: the action that it asks for or, where it names none, the request as an example."""
    title = title_of_request(request)
    return (
        title if _names_an_action(title) or not title else f"{_LIKE}‘{shorten(title, MAX_TITLE_LENGTH - 20)}’"
    )


def title_of_report(report: str) -> str:
    """A report's title: "Wrote a blog post" gives "Writing a blog post".

    It reads any English: an agent's own words, or an outcome's text, which is stored with no title.
    """
    sentence = "".join(sentences_in(report)[:1]) or report
    speaker = _SPEAKER.match(sentence)
    verb, _, rest = sentence[speaker.end() if speaker else 0 :].partition(" ")
    doing = gerund_of_past(verb.lower())
    return _tidy(f"{doing} {rest}" if doing else sentence)


def _tidy(title: str) -> str:
    return capitalised(shorten(title.strip(" .!;:"), MAX_TITLE_LENGTH))


def shared_title(titles: Sequence[str]) -> str:
    """The most typical of several titles or their prefixes: most words shared, and fewest others."""
    if len(set(titles)) == 1:
        return titles[0]
    uses = Counter(stem for title in titles for stem in terms_of(title))

    def worth(title: str) -> float:
        shares = ((uses[stem] - 1) / (len(titles) - 1) for stem in terms_of(title.removeprefix(_LIKE)))
        return sum(share - _COMMON_ENOUGH for share in shares) + _names_an_action(title)

    return max((opening for title in titles for opening in openings_of(title)), key=worth)


def _names_an_action(title: str) -> bool:
    return title.partition(" ")[0].endswith("ing")


def openings_of(title: str) -> Iterator[str]:
    """A title and, if it names an action, each prefix that ends before a preposition, comma or number."""
    yield title
    words = title.split() if _names_an_action(title) else []
    for end in range(2, len(words)):
        breaks = words[end] in PREPOSITIONS or words[end - 1][-1] in ",:" or re.search(r"\d", words[end])
        if breaks and terms_of(words[end - 1]) and len(terms_of(opening := " ".join(words[:end]))) > 1:
            yield opening.rstrip(",:")


def as_command(title: str) -> str:
    """A first wording for a directive: "Emailing coupons" gives "Email coupons".

    A kind keeps only its title, which a manager, a model or an earlier release may have worded.
    """
    if title.startswith(_LIKE):
        return f"Answer r{title[1:]}"
    verb, space, rest = title.partition(" ")
    plain = _PLAIN_VERBS.get(verb.lower())
    return capitalised(plain) + space + rest if plain else title
