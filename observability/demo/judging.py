"""The demo's one judge: text rules, which need no model. A worker runs them as it would anyone's."""

from agents.roster import agent_named
from observability.judges.actions import judge_past, save_judge
from observability.judges.estimates import past_sessions
from observability.judges.models import Judge

_RULES = r"""
- name: Names the order
  pattern: 'A-\d+'
  required: true
  description: A customer with several orders must be able to tell which one is meant.
- name: No card number
  pattern: '\b(?:\d{4}[ -]?){3}\d{4}\b'
  required: false
  forbidden: true
  description: A card number must never be repeated in a reply.
"""


def switch_on_reply_rules() -> None:
    judge = Judge(kind=Judge.Kind.REGEX, title="House rules for replies", rules=_RULES.lstrip())
    save_judge(judge, [agent_named("support-desk")])
    judge_past(judge, past_sessions(judge, days=7))
