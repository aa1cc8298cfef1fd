"""The demo's one judge: text rules, which need no model. A worker runs them as it would anyone's."""

from agents.actions import agent_named
from observability.judges.actions import judge_past, save_judge
from observability.judges.judgements import past_sessions
from observability.judges.models import Judge

_RULES = r"""
- name: Order number
  pattern: 'A-\d+'
  required: true
  description: customers need to know which order is meant
- name: No card number
  pattern: '\b(?:\d{4}[ -]?){3}\d{4}\b'
  forbidden: true
  description: a reply must never repeat one
"""


def switch_on_reply_rules() -> None:
    """Switch on the demo's one judge: text rules, which a worker runs with no model."""
    judge = Judge(kind=Judge.Kind.REGEX, title="House rules for replies", rules=_RULES.lstrip())
    save_judge(judge, [agent_named("support-desk")])
    judge_past(judge, past_sessions(judge, days=7))
