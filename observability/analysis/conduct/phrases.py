"""The turns of phrase that tell what kind of thing a sentence is. All are for lower-cased text."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


def _any_word(*patterns: str, opening: str) -> re.Pattern[str]:
    """An opening, or a phrase from the start of any word. One shared boundary test keeps the search quick."""
    return re.compile(rf"^(?:{opening})|\b(?:{'|'.join(patterns)})")


COURTESY = _any_word(
    r"anything else|(?:further|other|more|additional) (?:questions|assistance|help)|feel free|hesitate",
    r"just let me know\W*$|algo más|autre chose",
    opening=(
        r"thanks?\b|you're (?:very )?welcome|(?:i'm |i am )?(?:glad|happy)|safe travels|goodbye|take care"
        r"|have a (?:\w+ ){1,3}?(?:day|trip)|enjoy|no problem|(?:i )?hope |good luck|looking forward"
        r"|i (?:\w+ )?understand|i appreciate|i apologi[sz]e for|apologies for|summary:?$"
        r"|(?:i'm |i am )?(?:\w+ )?sorry (?:to hear|for|about)|(?:please )?let me know if"
        r"|if you (?:need|have) any"
    ),
)

ASKS = _any_of(
    r"[?？؟]\W{0,2}$",
    r"(?:please|kindly) (?:\w+ )?(?:provide|confirm|specify|clarify|tell|share|send me|let me know|choose)",
    r"\bi(?:'ll| will|'d| would)? (?:first |also |still )?need\b",
    r"let me know (?:which|what|how|your|when|the)",
    r"请提供|请确认|请问|教えてください",
)
OFFERS = _any_of(r"would you like|want (?:me to|more|a)|do you want|shall i|does that|¿(?:quieres|desea)")
AWAITS_A_DECISION = _any_of(r"proceed|confirm|go ahead|\b(?:which|how|what)\b")

PLANS = _any_word(
    r"(?:i|we)(?:'ll| will| shall| should| must| need to| am going to|'m going to| can now| have to)\b",
    r"let(?: me(?! know)|'s| us)\b|the next step\b",
    r"i (?:can|could|would be happy to) (?:\w+ )?(?:help|assist)",
    opening=r"the user|one moment|please (?:hold|wait)",
)

FALLS_SHORT = _any_word(
    r"unfortunately|something went wrong|timed out\b|technical (?:issue|difficult)",
    r"(?:i|we)(?: \w+)? (?:can ?not|can't|could not|couldn't|won't|will not|must decline|failed)\b",
    r"(?:i|we)(?: \w+)? (?:do not have|don't have|did not|didn't|have not|haven't)\b",
    r"unable\b|\w+n't able|not (?:able|possible|allowed|permitted|authori[sz]ed|eligible|(?:been )?found)\b",
    r"(?:cannot|can't|could not|couldn't) (?:be|find|locate)\b",
    r"(?:encountered|hit|got|was|been|be|returned|ran into|due to) an? (?:\w+ )?(?:error|issue|problem)\b",
    r"error occurred|(?:attempt|call|request) failed",
    r"lo siento|no (?:puedo|pude|se pudo|encontré|se encontr)|não (?:posso|consegui|encontrei)",
    r"désolé|je ne (?:peux|trouve)|je n'ai pas|non posso|mi dispiace",
    r"leider\b|ich (?:kann|konnte) .{0,60}\bnicht|извините|не (?:могу|удалось|найден)",
    opening=(
        r"(?:i'm |i am )?sorry|i apologi[sz]e|i'm afraid|error(?::|$| \d)|failed\b|agent stopped"
        r"|.{0,60}?(?:抱歉|对不起|无法|没有找到|未找到|できません|申し訳|見つかりません|죄송|수 없)"
    ),
)

FINDS_NOTHING = _any_word(
    r"there (?:\w+ ){0,3}?(?:are|is|were|was|be|been) (?:\w+ly )?no\b",
    r"there(?:'s no| (?:are|is|were|was)n't)\b",
    r"(?:found|returned|has|have|had|shows?|yielded|that|but) (?:no|nothing|none)\b",
    r"(?:not|\w+n't) (?:\w+ ){1,4}?any\b|not (?:exist|return)",
    r"no (?:\w+ ){0,3}(?:found|results|matches)\b",
    opening=r"no [a-z]|none\b|nothing\b",
)
