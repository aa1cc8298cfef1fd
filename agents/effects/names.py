"""What a tool does, from the verb in its name, in any naming convention."""

import re
from dataclasses import replace
from functools import lru_cache

from agents.effects.action import CODE, Action, Effect
from agents.text.english import PREPOSITIONS, words

_BY_EFFECT = {
    Effect.READS: """
        analyse analyze ask browse calculate cat check classify compare compute count crawl describe
        detect diff download estimate explain explore extract fetch filter find get glob grep inspect list
        listen load locate look lookup ls monitor parse peek ping poll preview query read recall research
        retrieve scan scrape screenshot search select show sleep summarise summarize think translate
        validate verify view wait watch
    """,
    Effect.CREATES: """
        add append attach book build buy clone compose copy create deposit draft duplicate enrol enroll
        export file generate hire import insert install issue log make order place provision purchase put
        record register reserve save schedule store subscribe upload upsert write
    """,
    Effect.SENDS: """
        alert announce broadcast charge comment deliver dispatch email escalate forward invite mail
        message notify page pay post publish push refund reimburse remind reply request respond send share
        ship submit text transfer tweet withdraw
    """,
    Effect.CHANGES: """
        accept acknowledge activate adjust amend apply approve archive assign block change close commit
        complete configure confirm deactivate decline deploy disable dismiss downgrade edit enable
        exchange extend fix flag freeze grant hold label lock mark merge migrate modify move mute patch pause
        pin promote reassign rebook reboot reconcile redeem reject release rename renew reopen replace
        reschedule reset resolve restart restore resume return revert rollback rotate scale set settle
        sign snooze start stop suspend sync tag toggle turn unarchive unassign unblock unlock unpublish
        update upgrade
    """,
    Effect.DELETES: """
        ban cancel clear delete destroy discard drop erase forget kill prune purge remove revoke terminate
        trash truncate uninstall unsubscribe void wipe
    """,
}
EFFECTS = {verb: effect for effect, verbs in _BY_EFFECT.items() for verb in words(verbs)}

# Verbs that say only that something is done, and leave it to another word to say what.
VAGUE = words("batch bulk call do exec execute handle invoke manage multi perform process run trigger use")

# Verbs that are as often nouns: `issue_refund` refunds, but `issue_create` creates and `order_status` reads.
ALSO_NOUNS = words("""
    alert block book build charge check comment commit count deposit draft email exchange export file
    filter flag hold import invite issue label list lock log mail message monitor order page patch pin place
    post purchase push query record refund release reply request return schedule share store tag text
    transfer tweet view
""")

# Nouns that mark a read, where they end a name that has no clear verb.
FACTS = words("""
    availability balance calculator count detail details forecast history info information metrics
    overview price stats status summary time weather
""")


MAX_NAME_LENGTH = 200

_NAMESPACE_MARK = re.compile(r"__+|[./:]+")
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_FILLER = words("a an api default function functions mcp my new server the tool tools v1 v2 v3")
_ALSO_THINGS = words("api function functions server")
_OWN_NOTES = words("memory memories scratchpad thought")
_OWN_TOOLS = re.compile(
    r"todo (write|read)|(write|read) todos|update (plan|todos|todo list)|plan|(enter|exit) plan mode"
    r"|task tracker|(sequential ?)?think(ing)?|mark task complete|write stdin|kill (shell|bash)"
)
# Coding agents' built-in tools, by exact name: in another agent, `task_create` files a real task.
_HARNESS_TOOLS = words("""
    AskUserQuestion BashOutput Skill SlashCommand TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate
    ToolSearch
    close_agent followup_task request_user_input send_input wait_agent
    activate_skill cli_help
    list_bash list_powershell read_agent read_bash read_powershell report_intent skill stop_bash
    stop_powershell update_todo write_agent
""")
_FINAL_REPORTS = re.compile(
    r"finish|done|submit|respond|attempt completion|task complete|(final|submit) (answer|result)"
)


def words_in(name: str) -> list[str]:
    return [word.lower() for word in _WORD_BREAK.split(name[:MAX_NAME_LENGTH]) if word]


def in_plain_words(name: str) -> str:
    """A tool's name as words: `crm.exportUsers` gives "export users"."""
    return " ".join(words_in(_NAMESPACE_MARK.split(name)[-1])) or name


@lru_cache(maxsize=4096)
def action_named(name: str) -> Action:
    parts = [_telling(words_in(part)) for part in _NAMESPACE_MARK.split(name[:MAX_NAME_LENGTH])]
    *namespaces, own = [part for part in parts if part] or [[]]
    phrase = " ".join(own)
    if not namespaces and _FINAL_REPORTS.fullmatch(phrase):
        return Action(Effect.READS, "finish", housekeeping=True)
    if name in _HARNESS_TOOLS or _OWN_TOOLS.fullmatch(phrase):
        return Action(Effect.READS, "plan", housekeeping=True)
    action = _read_name(own, [" ".join(part) for part in namespaces])
    if action.verb in ("transfer", "escalate") and action.object.startswith("to "):
        to_a_person = bool(words("human humans person staff operator supervisor manager").intersection(own))
        return replace(action, housekeeping=action.verb == "transfer" and "agent" in own and not to_a_person)
    return replace(action, housekeeping=action.object in _OWN_NOTES or action.area in _OWN_NOTES)


def _telling(said: list[str]) -> list[str]:
    """A name's words without filler. After a verb, `server` and `api` are its object and stay."""
    kept: list[str] = []
    for word in said:
        if word == "back" and kept[-1:] == ["roll"]:
            kept[-1] = "rollback"
        elif word not in _FILLER or (word in _ALSO_THINGS and kept and _is_plain_verb(kept[-1])):
            kept.append(word)
    return kept


def _is_plain_verb(word: str) -> bool:
    return word in EFFECTS and word not in ALSO_NOUNS and EFFECTS[word] is not Effect.READS


def _read_name(own: list[str], namespaces: list[str]) -> Action:
    area = namespaces[0] if namespaces else ""
    if {"test", "tests"}.intersection(own) and VAGUE.intersection(own):
        return Action(Effect.READS, "run", "tests", CODE)
    position = _verb_position(own)
    if position is None:
        effect = Effect.READS if own and own[-1] in FACTS else Effect.UNKNOWN
        return Action(effect, "", " ".join(own), area)
    verb, after = own[position], own[position + 1 :]
    before = [word for word in own[:position] if word not in VAGUE]
    if after[:1] in (["or"], ["and"]) and after[1:2] and after[1] in EFFECTS:
        # `get_or_create_user` may create.
        verb, after = (after[1] if EFFECTS[verb] is Effect.READS else verb), after[2:]
    if after:
        # `slack_post_message`
        area = area or " ".join(before)
    else:
        # `ticket_create`, `gmail.messages.send`
        after = before or (namespaces[-1].split() if namespaces else [])
    return Action(EFFECTS[verb], verb, _object(after), area)


def _verb_position(own: list[str]) -> int | None:
    known = [position for position, word in enumerate(own) if word in EFFECTS]
    if not known:
        return None
    first, last = known[0], len(own) - 1
    if own[first] not in ALSO_NOUNS or (first < last and own[first + 1] in PREPOSITIONS):
        return first
    if first == 0 and EFFECTS[own[0]] is Effect.READS and own[last] not in ("create", "delete", "update"):
        return first
    if plain := [position for position in known if own[position] not in ALSO_NOUNS]:
        return plain[0]
    sends = own[0] in ("post", "email", "share", "export")
    # `email_list` lists emails, but `email_customer_list` sends the list.
    if own[last] in ("list", "query", "view", "check"):
        return first if sends and last > 1 else last
    if own[last] in FACTS and not sends:
        return None
    if first == last > 0 and own[first] not in ("post", "push", "commit", "reply", "refund", "export"):
        # `latest_order` is a thing, though `process_refund` and `git_push` are actions.
        return None
    return first


def _object(after: list[str]) -> str:
    """The verb's object, up to a preposition: `remove_user_by_email` removes a user."""
    if after[:1] in (["up"], ["out"]):
        after = after[1:]
    ends = (position for position, word in enumerate(after) if position and word in PREPOSITIONS)
    return " ".join(after[: next(ends, len(after))])
